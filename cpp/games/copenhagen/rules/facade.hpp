// A facade as bitboards: support, lines, points and coats of arms.
#pragma once

#include <cstdint>

#include "core/containers.hpp"
#include "games/copenhagen/rules/components.hpp"
#include "games/copenhagen/rules/counts.hpp"

namespace playout::copenhagen {

using Cells = std::uint64_t;  // bit y * kWidth + x

inline constexpr int kCells = kWidth * kHeight;
inline constexpr Cells kAllCells = bit<Cells>(kCells) - 1;
inline constexpr Cells kGround = first_bits(kWidth);
inline constexpr Cells kLeftEdge = kAllCells / kGround;
inline constexpr Cells kRightEdge = kLeftEdge << (kWidth - 1);

constexpr Cells cell_at(int x, int y) { return bit<Cells>((y * kWidth) + x); }

// The cells that share an edge with any of these.
constexpr Cells neighbours(Cells cells) {
  const Cells beside = ((cells & ~kRightEdge) << 1) | ((cells & ~kLeftEdge) >> 1);
  return (beside | (cells << kWidth) | (cells >> kWidth)) & kAllCells;
}

// The empty cells on the ground or directly above a filled one.
constexpr Cells supported(Cells filled) {
  return ((filled << kWidth) | kGround) & ~filled & kAllCells;
}

// A row is given as its leftmost cell, and a column as its lowest.
constexpr Cells full_rows(Cells cells) {
  const Cells two = cells & (cells >> 1);
  return two & (two >> 2) & (cells >> 4) & kLeftEdge;
}

constexpr Cells full_columns(Cells cells) {
  const Cells three = cells & (cells >> kWidth) & (cells >> (2 * kWidth));
  return three & (three >> (3 * kWidth)) & (three >> (6 * kWidth));
}

constexpr Cells in_full_lines(Cells cells) {
  return (full_rows(cells) * kGround) | (full_columns(cells) * kLeftEdge);
}

constexpr int line_points(Cells cells) {
  return (kRowPoints * count_of(full_rows(cells))) +
         (kColumnPoints * count_of(full_columns(cells)));
}

// A line of windows counts once as filled and once more as windows.
constexpr int points(Cells filled, Cells windows) {
  return line_points(filled) + line_points(windows);
}
inline constexpr int kMostPoints = points(kAllCells, kAllCells);

// What earns a bonus: covering one of `cells`, or completing one of `rows` or `columns`.
struct Coats {
  Cells cells = 0;
  Cells rows = 0;
  Cells columns = 0;

  constexpr int earned(Cells filled) const {
    return count_of(filled & cells) + count_of(full_rows(filled) & rows) +
           count_of(full_columns(filled) & columns);
  }
};

inline constexpr Coats kEndCardCoats = [] {
  Coats coats;
  for (const Point coat : kCoatsOnCells) coats.cells |= cell_at(coat.x, coat.y);
  for (const int y : kCoatsBesideRows) coats.rows |= cell_at(0, y);
  return coats;
}();

inline constexpr Coats kRaceCoats = [] {
  Coats coats{.rows = kEndCardCoats.rows};
  for (const Point coat : kCoatsOnCells) {
    coats.rows |= cell_at(0, coat.y);
    coats.columns |= cell_at(coat.x, 0);
  }
  return coats;
}();
inline constexpr int kMostCoats = kRaceCoats.earned(kAllCells);

struct Facade {
  Cells filled = 0;
  Cells windows = 0;
  ByColour<Cells> by_colour{};  // a filled cell of no colour is white
  ByColour<Cells> beside{};     // the neighbours of each colour
  Counts has_colour;            // 1 for each colour that is on the facade

  constexpr void add(int colour, Cells cells, Cells bricks) {
    filled |= cells;
    windows |= cells & ~bricks;
    if (colour == kNoColour) return;
    by_colour[colour] |= cells;
    beside[colour] |= neighbours(cells);
    has_colour |= Counts::of(colour);
  }

  constexpr int score() const { return points(filled, windows); }

  constexpr int colour_of(int cell) const {
    for (int colour = 0; colour < kColours; ++colour) {
      if (has(by_colour[colour], cell)) return colour;
    }
    return kNoColour;
  }
};

}  // namespace playout::copenhagen
