// Works out every placement from the drawings of the tiles.
#include "games/copenhagen/rules/tiles.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace playout::copenhagen {
namespace {

using Squares = std::vector<Point>;  // the brick comes first

Squares squares_of(std::string_view drawing) {
  Squares squares;
  Point at;
  for (const char mark : drawing) {
    if (mark == 'W') squares.push_back(at);
    if (mark == '#') squares.insert(squares.begin(), at);
    at = mark == '/' ? Point{0, at.y - 1} : Point{at.x + 1, at.y};
  }
  return squares;
}

// Each outline, pushed into the bottom left corner, with the cells on which its brick may be.
std::map<Cells, std::set<int>> outlines_of(std::string_view drawing) {
  std::map<Cells, std::set<int>> outlines;
  Squares squares = squares_of(drawing);
  // Mirroring in the diagonal and in the vertical by turns goes through all eight symmetries.
  for (int symmetry = 0; symmetry < 8; ++symmetry) {
    for (Point& at : squares) at = symmetry % 2 == 0 ? Point{at.y, at.x} : Point{-at.x, at.y};
    const int left = std::ranges::min(squares, {}, &Point::x).x;
    const int bottom = std::ranges::min(squares, {}, &Point::y).y;
    Cells outline = 0;
    for (const Point at : squares) outline |= cell_at(at.x - left, at.y - bottom);
    outlines[outline].insert(lowest(cell_at(squares[0].x - left, squares[0].y - bottom)));
  }
  return outlines;
}

// How far an outline can move from the corner, in cells, without leaving the facade.
std::vector<int> shifts_of(Cells outline) {
  int right = 0;
  for (const int cell : Members(outline)) right = std::max(right, cell % kWidth);
  std::vector<int> shifts;
  for (int shift = 0; shift + highest(outline) < kCells; ++shift) {
    if ((shift % kWidth) + right < kWidth) shifts.push_back(shift);
  }
  return shifts;
}

void add_tile(Tiles& tiles, int colour, int size, int& placements) {
  int number = 0;
  for (const auto& [outline, bricks] : outlines_of(kTileDrawings[colour][size - kSmallest])) {
    const int index = lowest(patterns_of(size, Counts::of(colour))) + (number / kLanes);
    const int lane = number++ % kLanes;
    const int anchor = lowest(outline);
    tiles.in_use |= bit<Patterns>(index);
    Pattern& pattern = tiles.patterns[index];
    pattern.colour = colour;
    pattern.size = size;
    pattern.brick_bits = lowest(bricks.size());
    for (int square = 1; square < size; ++square) {
      pattern.steps[square - 1][lane] = nth(outline, square) - anchor;
    }
    for (const int shift : shifts_of(outline)) {
      pattern.inside[lane] |= bit<Cells>(anchor + shift);
      pattern.spots[lane][anchor + shift] = {static_cast<std::uint16_t>(placements),
                                             static_cast<std::uint16_t>(bricks.size())};
      for (const int brick : bricks) {
        tiles.placements.at(placements++) = {outline << shift, static_cast<Cells>(brick + shift),
                                             static_cast<Cells>(colour), static_cast<Cells>(size)};
      }
    }
  }
}

}  // namespace

Tiles all_tiles() noexcept {
  Tiles tiles;
  int placements = 0;
  for (int colour = 0; colour < kColours; ++colour) {
    for (int size = kSmallest; size <= kLargest; ++size) add_tile(tiles, colour, size, placements);
  }
  return tiles;
}

const Tiles kTiles = all_tiles();

}  // namespace playout::copenhagen
