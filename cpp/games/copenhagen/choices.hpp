// The options at each step of a turn, in forms that can be counted without being listed.
#pragma once

#include <array>
#include <cstdint>

#include "games/copenhagen/state.hpp"

namespace playout::copenhagen {

// Options among the 64 ids from `first` on.
struct Choices {
  Action first = 0;
  std::uint64_t set = 0;

  constexpr int size() const { return count_of(set); }
  constexpr bool several() const { return (set & (set - 1)) != 0; }
  constexpr Action front() const { return first + lowest(set); }
  constexpr Action operator[](int rank) const { return first + nth(set, rank); }
  constexpr void add(Action action) { set |= bit<std::uint64_t>(action - first); }
  constexpr void for_each(auto visit) const {
    for (const int index : Members(set)) visit(first + index);
  }
};

struct Takes {
  std::uint8_t size = 0;
  std::array<std::uint8_t, kTakes> actions{};

  constexpr void for_each(auto visit) const {
    for (int index = 0; index < size; ++index) visit(Action{actions[index]});
  }
};

inline constexpr Abilities kTakingAbilities = bit(kAnyCards) | bit(kAdditionalCard);
inline constexpr auto kTakesWith = [] {
  std::array<Takes, kTakingAbilities + 1> lists{};
  for (Abilities ready = 0; ready <= kTakingAbilities; ++ready) {
    for (Action take = 0; take < kTakes; ++take) {
      if ((kTakeOf[take].spends & ~ready) == 0) lists[ready].actions[lists[ready].size++] = take;
    }
  }
  return lists;
}();

constexpr const Takes& takes(const Player& player) {
  return kTakesWith[player.ready & kTakingAbilities];
}

constexpr Choices discards(const Player& player) { return {kFirstDiscard, player.hand.colours()}; }

// The highest price that the player can pay, for each colour of tile.
constexpr Counts means(const Player& player) {
  Counts most = player.hand + Counts::each(player.is_ready(kDiscount));
  if (player.is_ready(kChangeOfColours)) most += player.hand.best_of_others();
  return most;
}

constexpr Choices payments(const Player& player, int colour, int price) {
  // Bit n is set if the tile's own colour covers the rest once n cards are changed.
  const int own = player.hand[colour];
  const std::uint64_t enough = (~std::uint64_t{0} << price) >> own;
  const std::uint64_t enough_with_discount = enough >> 1;
  const std::uint64_t possible = first_bits(price + 1);
  std::uint64_t full = enough & 1;
  std::uint64_t less = enough_with_discount & 1;
  if (player.is_ready(kChangeOfColours)) {
    const Counts others = player.hand - Counts::of(colour, own);
    for (int other = 0; other < kColours; ++other) {
      const std::uint64_t held = first_bits(others[other]) << 1;
      full |= (held & possible & enough) << (other * kLargest);
      less |= (held & (possible >> 1) & enough_with_discount) << (other * kLargest);
    }
  }
  return {kFirstPayment, full | ((less * player.is_ready(kDiscount)) << kWaysToPay)};
}

constexpr Choices bonuses(const State& state, const Player& player, Rules rules) {
  Choices choices{kFirstWhite, state.white_tiles > 0 ? supported(player.facade.filled) : 0};
  const std::uint64_t unowned = first_bits(kAbilities) & ~player.owned;
  choices.set |= (unowned >> ability_of(kFirstGain)) << (kFirstGain - kFirstWhite);
  if (player.ready != player.owned && !player.used_ready_all) choices.add(kReadyAll);
  if (rules == Rules::kRace) choices.add(kSkipBonus);
  return choices;
}

// The tiles in the supply that are no larger than `largest` says for their colour.
inline Patterns patterns_up_to(const State& state, Counts largest) {
  Patterns patterns = 0;
#pragma GCC unroll 4
  for (int size = kSmallest; size <= kLargest; ++size) {
    patterns |= patterns_of(size, largest.at_least(size)) &
                patterns_of(size, state.supply[size - kSmallest].at_least(1));
  }
  return patterns & kTiles.in_use;
}

// Whether any tile in the supply has a place on this facade, whoever could pay.
inline bool has_room(const State& state, const Facade& facade) {
  for (const int index : Members(patterns_up_to(state, Counts::each(kLargest)))) {
    if (kTiles.patterns[index].fits(facade)) return true;
  }
  return false;
}

// A player's legal builds, in the order of their ids.
class Builds {
 public:
  Builds(const State& state, const Player& player) {
    const Facade& facade = player.facade;
    const Counts most = means(player);
    const Cells held = supported(facade.filled);
    for (const int index : Members(patterns_up_to(state, most + facade.has_colour))) {
      const Pattern& pattern = kTiles.patterns[index];
      // A tile that costs one card too many must touch its own colour.
      const Cells anywhere = -static_cast<Cells>(pattern.size <= most[pattern.colour]);
      const Cells near = neighbours(facade.by_colour[pattern.colour]) | anywhere;
      Found& found = found_[patterns_++];
      found.anchors = pattern.anchors(~facade.filled, held, near);
      found.pattern = &pattern;
      found.before = size_;
      int positions = 0;
#pragma GCC unroll 4
      for (int lane = 0; lane < kLanes; ++lane) {
        found.positions_before[lane] = positions;
        positions += count_of(found.anchors[lane]);
      }
      size_ += positions << pattern.brick_bits;
    }
  }

  int size() const { return size_; }

  Action operator[](int rank) const {
    int index = 0;
    for (int later = 1; later < patterns_; ++later) index += found_[later].before <= rank;
    const Found& found = found_[index];
    const Pattern& pattern = *found.pattern;
    const int within = rank - found.before;
    const int position = within >> pattern.brick_bits;
    const auto& before = found.positions_before;
    const int lane = (before[1] <= position) + (before[2] <= position) + (before[3] <= position);
    const int anchor = nth(found.anchors[lane], position - before[lane]);
    return kFirstBuild + pattern.placement(lane, anchor) +
           (within & first_bits(pattern.brick_bits));
  }

  // Calls visit(first, count) for each position: its builds differ only in the brick.
  void for_each_position(auto visit) const {
    for (int index = 0; index < patterns_; ++index) {
      const Pattern& pattern = *found_[index].pattern;
      for (int lane = 0; lane < kLanes; ++lane) {
        for (const int anchor : Members(found_[index].anchors[lane])) {
          visit(kFirstBuild + pattern.placement(lane, anchor), 1 << pattern.brick_bits);
        }
      }
    }
  }

  void for_each(auto visit) const {
    for_each_position([&](Action first, int count) {
      for (Action build = first; build < first + count; ++build) visit(build);
    });
  }

 private:
  struct alignas(32) Found {
    LaneCells anchors;
    std::array<int, kLanes> positions_before;
    const Pattern* pattern;
    int before;  // builds of earlier patterns
  };

  int size_ = 0;
  int patterns_ = 0;
  std::array<Found, 2 * kSizes * kColours> found_;
};

}  // namespace playout::copenhagen
