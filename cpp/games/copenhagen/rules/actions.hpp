// The numbering of actions. It is the same for every player count and both sets of rules.
#pragma once

#include <array>
#include <cstdint>

#include "core/game.hpp"
#include "games/copenhagen/rules/tiles.hpp"

namespace playout::copenhagen {

inline constexpr int kTakes = 21 + 35;                        // pairs and triples of slots
inline constexpr int kWaysToPay = 1 + (kColours * kLargest);  // and as many again with Discount

inline constexpr Action kFirstBuild = kTakes;
inline constexpr Action kEndTurn = kFirstBuild + kPlacements;
inline constexpr Action kFirstDiscard = kEndTurn + 1;
inline constexpr Action kFirstPayment = kFirstDiscard + kColours;
inline constexpr Action kFirstWhite = kFirstPayment + (2 * kWaysToPay);
inline constexpr Action kFirstGain = kFirstWhite + kCells;  // Any Cards is never gained
inline constexpr Action kReadyAll = kFirstGain + kAbilities - 1;
inline constexpr Action kSkipBonus = kReadyAll + 1;
inline constexpr int kActions = kSkipBonus + 1;

using Abilities = unsigned;  // a bit for each

inline constexpr int kNoSlot = kSlots;

struct alignas(8) Take {
  std::uint8_t slots = 0;   // a bit for each
  std::uint8_t spends = 0;  // Abilities
  std::array<std::uint8_t, kMostTaken> order{kNoSlot, kNoSlot, kNoSlot};
};

// The pairs and then the triples, each in dictionary order.
inline constexpr auto kTakeOf = [] {
  std::array<Take, kTakes> takes{};
  int pairs = 0;
  int triples = kSlots * (kSlots - 1) / 2;
  for (int first = 0; first < kSlots; ++first) {
    for (int second = first + 1; second < kSlots; ++second) {
      takes[pairs++].slots = bit(first) | bit(second);
      for (int third = second + 1; third < kSlots; ++third) {
        takes[triples++].slots = bit(first) | bit(second) | bit(third);
      }
    }
  }
  for (Take& take : takes) {
    int taken = 0;
    for (const int slot : Members(take.slots)) take.order[taken++] = slot;
    if ((take.slots & (take.slots >> 1)) == 0) take.spends |= bit(kAnyCards);
    if (count_of(take.slots) == kMostTaken) take.spends |= bit(kAdditionalCard);
  }
  return takes;
}();

inline Placement placement_of(Action build) { return kTiles.placements[build - kFirstBuild]; }

// `changed` cards of the colour `other` stand in for the tile's colour.
struct Payment {
  bool discount = false;
  int other = 0;
  int changed = 0;

  constexpr Action action() const {
    return kFirstPayment + (discount * kWaysToPay) + (other * kLargest) + changed;
  }
  constexpr Abilities spends() const {
    return (discount ? bit(kDiscount) : 0) | (changed > 0 ? bit(kChangeOfColours) : 0);
  }
  constexpr Counts cards(int colour, int price) const {
    return Counts::of(colour, price - discount - changed) + Counts::of(other, changed);
  }
};

constexpr Payment payment_of(Action action) {
  const bool discount = action >= kFirstPayment + kWaysToPay;
  const int way = action - kFirstPayment - (discount * kWaysToPay);
  if (way == 0) return {discount};
  return {discount, (way - 1) / kLargest, ((way - 1) % kLargest) + 1};
}

constexpr int ability_of(Action gain) { return gain - kFirstGain + 1; }

}  // namespace playout::copenhagen
