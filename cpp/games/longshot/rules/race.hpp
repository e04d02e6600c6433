// The track: where the horses stand, what is marked on their cards, and how they move.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "games/longshot/rules/components.hpp"

namespace playout::longshot {

// A byte for each horse in one word, so that one addition moves them all.
using Packed = std::uint64_t;
inline constexpr Packed kOneEach = 0x0101010101010101;

static_assert(std::endian::native == std::endian::little, "a Packed is also a ByHorse of bytes");

// The horses whose byte is `least` or more. No byte may be above 127.
constexpr Horses at_least(Packed bytes, int least) {
  return set_of_ones(((bytes + ((128 - least) * kOneEach)) >> 7) & kOneEach);
}

struct Race {
  Packed positions = 0;     // a finished horse stands at kFinish
  ByHorse<Horses> marks{};  // on each horse's card
  std::array<std::uint8_t, kPlaces> podium{};
  std::uint8_t finished = 0;
  Horses racing = kAllHorses;

  constexpr bool operator==(const Race&) const = default;

  constexpr int position(int horse) const { return (positions >> (8 * horse)) & 0xff; }
  constexpr void put(int horse, int where) {
    positions += static_cast<Packed>(where - position(horse)) << (8 * horse);
  }

  constexpr bool is_decided() const { return finished == kPlaces; }
  constexpr Horses past_the_line() const { return at_least(positions, kNoBetLine); }

  // 1 to 3, or 0 for a horse that is not on the podium.
  constexpr int place(int horse) const {
    for (int index = 0; index < finished; ++index) {
      if (podium[index] == horse) return index + 1;
    }
    return 0;
  }

  constexpr Horses level_with(int horse) const {
    return racing & at_least(positions, position(horse)) &
           ~at_least(positions, position(horse) + 1);
  }

  constexpr Horses behind_the_leader() const {
    int lead = 0;
    for (const int horse : Members(racing)) lead = std::max(lead, position(horse));
    return racing & ~at_least(positions, lead);
  }

  // A player's move, which never finishes a horse.
  constexpr void nudge(int horse, int steps) {
    put(horse, std::clamp(position(horse) + steps, 0, kFinish - 1));
  }

  // The rolled horse moves, and then each one that is marked on its card.
  constexpr void run(int rolled, int steps) {
    const Packed led = positions + (kOnesOf[racing & bit(rolled)] * steps);
    const Packed moved = led + kOnesOf[racing & marks[rolled]];
    positions = moved;
    if ((moved & (kOnesOf[racing] * kFinish)) == 0) [[likely]]
      return;
    // Those that come too late for the podium stop short of the finish.
    const Horses arrivals = racing & at_least(moved, kFinish);
    positions = (moved & ~(kOnesOf[arrivals] * 0xff)) | (kOnesOf[arrivals] * (kFinish - 1));
    const unsigned leader = racing & at_least(led, kFinish);
    for (const int place : Members(leader | ((arrivals & ~leader) << kHorses))) {
      if (!is_decided()) finish(place % kHorses);
    }
  }

  constexpr void finish(int horse) {
    put(horse, kFinish);
    podium[finished++] = horse;
    racing &= ~bit(horse);
  }

 private:
  static_assert(std::has_single_bit(unsigned{kFinish}), "`run` tests one bit for the finish");
};

}  // namespace playout::longshot
