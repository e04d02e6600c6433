// Every way to lay every tile, and a search of all positions of four orientations at once.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "games/copenhagen/facade.hpp"

namespace playout::copenhagen {

inline constexpr int kPlacements = 3132;

struct Placement {
  Cells cells : kCells;
  Cells brick_cell : 6;
  Cells colour : 3;
  Cells size : 3;

  constexpr Cells brick() const { return bit<Cells>(brick_cell); }
};

// A tile that touches its own colour costs one card less.
constexpr int price(const Facade& facade, Placement tile) {
  return tile.size - ((tile.cells & neighbours(facade.by_colour[tile.colour])) != 0);
}

inline constexpr int kLanes = 4;
using LaneCells = std::array<Cells, kLanes>;

// Up to four outlines of one tile, turned and mirrored: one in each lane. A position of an outline
// is its anchor, the lowest of its cells. Where a symmetry moves the brick and keeps the outline,
// each position stands for 2 or 4 placements.
struct alignas(32) Pattern {
  std::array<LaneCells, kLargest - 1> steps{};  // from the anchor to the other squares, or 0
  LaneCells inside{};                           // the anchors that keep it inside the facade
  std::array<std::uint16_t, kLanes> first{};    // the number of the lane's first placement
  int colour = 0;
  int size = 0;
  int brick_bits = 0;  // a position has 2 ^ brick_bits placements

  // The anchors at which the outline lies on `empty`, and covers one of `held` and of `near`.
  LaneCells anchors(Cells empty, Cells held, Cells near) const {
    using Vector [[gnu::vector_size(sizeof(LaneCells))]] = Cells;
    const Vector all_empty = Vector{} + empty;
    const Vector all_held = Vector{} + held;
    const Vector all_near = Vector{} + near;
    Vector fits = all_empty;
    Vector is_held = all_held;
    Vector is_near = all_near;
    Vector loaded;
#pragma GCC unroll 4
    for (const LaneCells& step : steps) {
      std::memcpy(&loaded, &step, sizeof loaded);
      fits &= all_empty >> loaded;
      is_held |= all_held >> loaded;
      is_near |= all_near >> loaded;
    }
    std::memcpy(&loaded, &inside, sizeof loaded);
    fits &= loaded & is_held & is_near;
    LaneCells result;
    std::memcpy(&result, &fits, sizeof result);
    return result;
  }

  bool fits(const Facade& facade) const {
    const LaneCells found = anchors(~facade.filled, supported(facade.filled), kAllCells);
    return (found[0] | found[1] | found[2] | found[3]) != 0;
  }

  // The number of the first placement at this position.
  int placement(int lane, int anchor) const {
    return first[lane] + (count_of(inside[lane] & (bit<Cells>(anchor) - 1)) << brick_bits);
  }
};

// A set of patterns has a byte for each colour, and in it two bits for each size, because a tile
// has up to eight outlines. Placements are numbered in the order of these bits.
using Patterns = std::uint64_t;

// The patterns of one size, in the colours that are 1.
constexpr Patterns patterns_of(int size, Counts colours) {
  return (colours.bytes() * 3) << (2 * (size - kSmallest));
}

struct Tiles {
  std::array<Pattern, 8 * kColours> patterns;
  Patterns in_use = 0;
  std::array<Placement, kPlacements> placements{};  // by colour, size, outline, anchor and brick
};

extern const Tiles kTiles;

}  // namespace playout::copenhagen
