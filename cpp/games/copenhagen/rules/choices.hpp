// The options at each step of a turn, in forms that can be counted without being listed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "games/copenhagen/rules/state.hpp"

namespace playout::copenhagen {

// Options among the 64 ids from `first` on.
struct Choices {
  Action first = 0;
  std::uint64_t set = 0;

  constexpr int size() const { return count_of(set); }
  constexpr bool several() const { return (set & (set - 1)) != 0; }
  constexpr Action front() const { return first + lowest(set); }
  constexpr Action operator[](int rank) const { return first + nth(set, rank); }
  constexpr bool contains(Action action) const {
    return action >= first && action < first + 64 && has(set, action - first);
  }
  constexpr void add(Action action) { set |= bit<std::uint64_t>(action - first); }
  constexpr void for_each(auto visit) const {
    for (const int index : Members(set)) visit(first + index);
  }
};

struct alignas(256) Takes {
  std::array<Action, kTakes> actions{};
  int size = 0;

  // All are copied, since a fixed number needs no branch.
  void add_to(ActionList& list) const {
    list.append(actions);
    list.shrink_to(list.size() - (kTakes - size));
  }

  constexpr void for_each(auto visit) const {
    for (int index = 0; index < size; ++index) visit(actions[index]);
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
constexpr Counts means(const Player& player, Counts hand) {
  Counts most = hand;
  if (player.is_ready(kDiscount)) [[unlikely]]
    most += Counts::each(1);
  if (player.is_ready(kChangeOfColours)) [[unlikely]]
    most += hand.best_of_others();
  return most;
}
constexpr Counts means(const Player& player) { return means(player, player.hand); }

// Out of line, like the other rare paths, which keeps the registers for the common ones.
[[gnu::noinline]] constexpr Choices payments(const Player& player, int colour, int price) {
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

// Whether any tile in the supply has a place on this facade, whoever could pay.
[[gnu::noinline]] inline bool has_room(const State& state, const Facade& facade) {
  for (const int index : Members(state.supply.patterns())) {
    if (kTiles.patterns[index].fits(facade)) return true;
  }
  return false;
}

inline constexpr int kCrowded = 25;  // filled cells

[[gnu::noinline]] inline void survey(const State& state, Player& player) {
  Patterns placeless = 0;
  for (const int index : Members(state.supply.patterns())) {
    placeless |= Patterns{!kTiles.patterns[index].fits(player.facade)} << index;
  }
  player.placeless = placeless;
  player.is_survey_due = false;
}

// For a hand that overflows. On a crowded facade it will often do so for many turns, in each of
// which the same tiles would be tried in vain.
inline void survey_if_due(const State& state, Player& player) {
  if (player.is_survey_due) [[unlikely]]
    survey(state, player);
}

// The legal builds of one pattern.
class Positions {
 public:
  static constexpr int kRun = 6;

  void find(const Pattern& pattern, Cells empty, Cells held, Cells near) {
    pattern.find(empty, held, near, anchors_);
    pattern_ = &pattern;
  }

  int size() const {
    int positions = 0;
    for (const Cells anchors : anchors_) positions += count_of(anchors);
    return positions << pattern_->brick_bits;
  }

  Action operator[](int rank) const {
    const int position = rank >> pattern_->brick_bits;
    const int one = count_of(anchors_[0]);
    const int two = one + count_of(anchors_[1]);
    const int three = two + count_of(anchors_[2]);
    const int lane = (one <= position) + (two <= position) + (three <= position);
    const std::array<int, kLanes> before{0, one, two, three};
    const int anchor = nth(anchors_[lane], position - before[lane]);
    return kFirstBuild + pattern_->spots[lane][anchor].first +
           (rank & first_bits(pattern_->brick_bits));
  }

  // It writes in runs of a fixed length, since a loop over each would end in a mispredicted branch.
  Spot* list(Spot* spots) const {
    for (int lane = 0; lane < kLanes; ++lane) {
      Cells rest = anchors_[lane];
      Spot* next = std::exchange(spots, spots + count_of(rest));
      do {
#pragma GCC unroll 8
        for (int step = 0; step < kRun; ++step, rest &= rest - 1) {
          *next++ = pattern_->spots[lane][lowest(rest | bit<Cells>(kCells))];
        }
      } while (rest != 0);
    }
    return spots;
  }

 private:
  LaneCells anchors_;
  const Pattern* pattern_;
};

// The tiles that a player might be able to build, as patterns.
struct Prospects {
  Prospects() = default;
  Prospects(const Player& player, Patterns among)
      : most(means(player)),
        patterns(patterns_up_to(most + player.facade.has_colour) & among & ~player.placeless) {}

  Counts most;  // that can be paid
  Patterns patterns = 0;
};

// A player's legal builds, in the order of their ids.
class Builds {
 public:
  Builds() = default;
  Builds(const State& state, const Player& player) : Builds(player, state.supply.patterns()) {}

  Builds(const Player& player, Patterns among) {
    for (Prospects left(player, among); left.patterns != 0;) add_first(left, player.facade);
  }

  void clear() { size_ = patterns_ = 0; }

  // Takes the first of the prospects away, and adds its builds.
  void add_first(Prospects& left, const Facade& facade) {
    const int index = lowest(left.patterns);
    left.patterns &= left.patterns - 1;
    // A tile that costs one card too many must touch its own colour.
    const Pattern& pattern = kTiles.patterns[index];
    const int colour = colour_of_pattern(index);
    const Cells anywhere = -static_cast<Cells>(pattern.size <= left.most[colour]);
    Positions& found = found_[patterns_];
    found.find(pattern, ~facade.filled, supported(facade.filled), facade.beside[colour] | anywhere);
    before_[patterns_++] = size_;
    size_ += found.size();
  }

  int size() const { return size_; }

  Action operator[](int rank) const {
    int index = patterns_ - 1;
    while (before_[index] > rank) --index;
    return found_[index][rank - before_[index]];
  }

  using Room = std::array<Spot, kPlacements + Positions::kRun>;

  std::span<const Spot> spots(Room& room) const {
    Spot* end = room.data();
    for (int index = 0; index < patterns_; ++index) end = found_[index].list(end);
    return {room.data(), end};
  }

  void add_to(ActionList& actions) const {
    Room room;
    for (const Spot spot : spots(room))
      actions.push_members(first_bits(spot.count), kFirstBuild + spot.first);
  }

 private:
  int size_ = 0;
  int patterns_ = 0;
  std::array<int, kMostPatterns> before_;
  std::array<Positions, kMostPatterns> found_;
};

}  // namespace playout::copenhagen
