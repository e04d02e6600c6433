// Every way to lay every tile, and a search of all positions of four orientations at once.
#pragma once

#include <array>
#include <cstdint>

#include "games/copenhagen/rules/facade.hpp"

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
  return tile.size - ((tile.cells & facade.beside[tile.colour]) != 0);
}

inline constexpr int kLanes = 4;
struct alignas(kLanes * sizeof(Cells)) LaneCells : std::array<Cells, kLanes> {};

// The placements that cover the same cells. Their numbers follow each other.
struct Spot {
  std::uint16_t first : 12;
  std::uint16_t count : 4;
};

// Up to four outlines of one tile, turned and mirrored: one in each lane. A position of an outline
// is its anchor, the lowest of its cells. Where a symmetry moves the brick and keeps the outline,
// each position stands for 2 or 4 placements.
struct alignas(32) Pattern {
  std::array<LaneCells, kLargest - 1> steps{};  // from the anchor to the other squares, or 0
  LaneCells inside{};                           // the anchors that keep it inside the facade
  int colour = 0;
  int size = 0;
  int brick_bits = 0;  // a position has 2 ^ brick_bits placements
  std::array<std::array<Spot, kCells + 1>, kLanes> spots{};  // by anchor, and one for none

  // The anchors at which the outline lies on `empty`, and covers one of `held` and of `near`.
  void find(Cells empty, Cells held, Cells near, LaneCells& anchors) const {
    using Vector [[gnu::vector_size(sizeof(LaneCells)), gnu::may_alias]] = Cells;
    const Vector all_empty = Vector{} + empty;
    const Vector all_held = Vector{} + held;
    const Vector all_near = Vector{} + near;
    Vector fits = all_empty;
    Vector is_held = all_held;
    Vector is_near = all_near;
#pragma GCC unroll 4
    for (const LaneCells& step : steps) {
      const Vector loaded = reinterpret_cast<const Vector&>(step);
      fits &= all_empty >> loaded;
      is_held |= all_held >> loaded;
      is_near |= all_near >> loaded;
    }
    fits &= reinterpret_cast<const Vector&>(inside) & is_held & is_near;
    reinterpret_cast<Vector&>(anchors) = fits;
  }

  bool fits(const Facade& facade) const {
    LaneCells found;
    find(~facade.filled, supported(facade.filled), kAllCells, found);
    return (found[0] | found[1] | found[2] | found[3]) != 0;
  }
};

// A set of patterns has a byte for each colour, and in it two bits for each size, because a tile
// has up to eight outlines. Placements are numbered in the order of these bits.
using Patterns = std::uint64_t;
inline constexpr int kMostPatterns = 2 * kSizes * kColours;

constexpr int colour_of_pattern(int index) { return index >> 3; }

// The patterns of one size, in the colours that are 1.
constexpr Patterns patterns_of(int size, Counts colours) {
  return (colours.bytes() * 3) << (2 * (size - kSmallest));
}

struct Tiles {
  std::array<Pattern, kMostPatterns> patterns;
  Patterns in_use = 0;
  std::array<Placement, kPlacements> placements{};  // by colour, size, outline, anchor and brick
};

Tiles all_tiles() noexcept;
extern const Tiles kTiles;

// The patterns of the tiles that are no larger than `largest` says for their colour.
constexpr Patterns patterns_up_to(Counts largest) {
  Patterns patterns = 0;
#pragma GCC unroll 4
  for (int size = kSmallest; size <= kLargest; ++size) {
    patterns |= largest.at_least(size).bytes() << (2 * (size - kSmallest));
  }
  return patterns * 3;
}

// The coloured tiles that have not been built.
class Supply {
 public:
  int left(int colour, int size) const { return left_[size - kSmallest][colour]; }
  Patterns patterns() const { return patterns_; }

  void add(int colour, int size, int copies) {
    left_[size - kSmallest] += Counts::of(colour, copies);
    patterns_ |= patterns_of(size, Counts::of(colour, left(colour, size) > 0)) & kTiles.in_use;
  }

  void remove(int colour, int size) {
    left_[size - kSmallest] -= Counts::of(colour);
    patterns_ &= ~patterns_of(size, Counts::of(colour, left(colour, size) == 0));
  }

 private:
  BySize<Counts> left_;
  Patterns patterns_ = 0;
};

}  // namespace playout::copenhagen
