// How a game stands or has ended, by the rules or by a forfeit.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>

#include "core/containers.hpp"

namespace playout {

inline constexpr int kMaxSeats = 8;
inline constexpr int kWholeWin = 840;  // splits evenly among any number of seats

using Seats = unsigned;  // a bit for each seat

// The standings of a game, as if it ended now.
struct Outcome {
  std::array<std::int32_t, kMaxSeats> scores{};
  std::array<std::uint8_t, kMaxSeats> ranks{};  // 1 is first; equals share a rank
  std::int32_t length = 0;

  // Ranks the seats by anything comparable, highest first.
  template <class Merits>
  constexpr void rank_by(const Merits& merits, int players) {
    assert(players <= kMaxSeats);
    for (int seat = 0; seat < players; ++seat) {
      ranks[seat] = 1;
      for (int other = 0; other < players; ++other) ranks[seat] += merits[other] > merits[seat];
    }
  }

  // A seat's part of the win, out of kWholeWin.
  constexpr int share(int seat) const {
    return ranks[seat] == 1 ? kWholeWin / static_cast<int>(std::ranges::count(ranks, 1)) : 0;
  }
};

// The seats that forfeit rank last, and never first, even if they are all. The others share the
// win. Nobody has a score.
constexpr Outcome forfeit_by(Seats culprits, int players) {
  assert(culprits != 0 && culprits <= first_bits(players));
  const int last = 1 + std::max(1, players - count_of(culprits));
  Outcome outcome;
  for (int seat = 0; seat < players; ++seat) outcome.ranks[seat] = has(culprits, seat) ? last : 1;
  return outcome;
}

}  // namespace playout
