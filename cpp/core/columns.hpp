// The outcomes of a run of deals, by column, so that totals and lane kernels vectorise.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>

#include "core/outcome.hpp"

namespace playout {

struct Columns {
  static constexpr int kRows = 512;
  template <class Item>
  using Column = std::array<Item, kRows>;

  std::array<Column<std::int32_t>, kMaxSeats> scores;
  std::array<Column<std::uint16_t>, kMaxSeats> shares;  // out of kWholeWin
  std::array<Column<std::uint8_t>, kMaxSeats> ranks;
  Column<std::int32_t> lengths;
  Column<std::uint8_t> drawn;
  Column<std::uint8_t> forfeited;  // such a game has ranks, but its scores and length are 0

  void set(int row, const Outcome& outcome, int players, bool is_forfeit = false) {
    assert(row >= 0 && row < kRows);
    bool shared = !is_forfeit;
    for (int seat = 0; seat < players; ++seat) {
      scores[seat][row] = outcome.scores[seat];
      ranks[seat][row] = outcome.ranks[seat];
      shares[seat][row] = outcome.share(seat);
      shared &= shares[seat][row] != kWholeWin;
    }
    lengths[row] = outcome.length;
    drawn[row] = shared;
    forfeited[row] = is_forfeit;
  }
};

struct Deals {
  std::uint64_t seed = 0;
  std::uint64_t first = 0;
  int count = 0;  // at most Columns::kRows
  // Each deal's distance from `first`, or null if they follow each other. A kernel may read on to
  // the end of its last vector.
  const std::uint32_t* offsets = nullptr;

  std::uint64_t operator[](int row) const {
    return first + (offsets == nullptr ? row : offsets[row]);
  }
  Deals part(int row, int rows) const {
    if (offsets == nullptr) return {seed, first + row, rows};
    return {seed, first, rows, offsets + row};
  }
};

// Games that a bot imagines, by the keys of search/world.hpp. A kernel may read them all.
struct Worlds {
  Columns::Column<std::uint64_t> keys{};
  int count = 0;
};

}  // namespace playout
