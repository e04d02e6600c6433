// The ids of actions. The 64 of a turn come first, so that a set of them is one word.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/game.hpp"
#include "games/longshot/rules/components.hpp"

namespace playout::longshot {

// The first id of each kind; add a cell, a horse or a bonus.
inline constexpr Action kConcession = 0;
inline constexpr Action kHelmet = kConcession + kCells;
inline constexpr Action kJersey = kHelmet + kHorses;
inline constexpr Action kBuy = kJersey + kHorses;
inline constexpr Action kBet = kBuy + kHorses;  // $1 on each horse, then $2, then $3
inline constexpr Action kMark = kBet + (kLargestBet * kHorses);
inline constexpr Action kForward = kMark + kHorses;
inline constexpr Action kBack = kForward + kHorses;
inline constexpr Action kFreeBet = kBack + kHorses;
inline constexpr Action kFreeHorse = kFreeBet + kHorses;
inline constexpr Action kBonus = kFreeHorse + kHorses;
inline constexpr Action kFurther = kBonus + kBonuses;
inline constexpr Action kSkip = kFurther + 1;

inline constexpr int kTurnActions = kMark;
inline constexpr int kActions = kSkip + 1;

enum class Kind : std::uint8_t {
  kConcession,
  kHelmet,
  kJersey,
  kBuy,
  kBet,
  kMark,
  kForward,
  kBack,
  kFreeBet,
  kFreeHorse,
  kBonus,
  kFurther,
  kSkip,
};

inline constexpr std::array<std::string_view, 13> kKindNames{
    "concession", "helmet",   "jersey",     "buy",   "bet",     "mark", "forward",
    "back",       "free_bet", "free_horse", "bonus", "further", "skip"};

struct Meaning {
  Kind kind = Kind::kConcession;
  std::int8_t horse = kNoHorse;
  std::uint8_t dollars = 0;  // of a Bet action
  Bonus bonus = Bonus::kNone;
};

inline constexpr auto kMeanings = [] {
  constexpr std::array kFirstIds{kConcession, kHelmet,  kJersey, kBuy,     kBet,
                                 kMark,       kForward, kBack,   kFreeBet, kFreeHorse,
                                 kBonus,      kFurther, kSkip,   kActions};
  std::array<Meaning, kActions> table{};
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    for (Action action = kFirstIds[kind]; action < kFirstIds[kind + 1]; ++action) {
      Meaning& meaning = table[action];
      const int index = action - kFirstIds[kind];
      meaning.kind = static_cast<Kind>(kind);
      if (action < kBonus) meaning.horse = action < kHelmet ? kGrid[index] - 1 : index % kHorses;
      if (meaning.kind == Kind::kBet) meaning.dollars = 1 + (index / kHorses);
      if (meaning.kind == Kind::kBonus) meaning.bonus = static_cast<Bonus>(index);
    }
  }
  return table;
}();

using TurnActions = std::uint64_t;  // a bit for each

constexpr TurnActions actions_on(Action first, Horses horses) {
  return TurnActions{horses} << first;
}
constexpr TurnActions bets_on(Horses horses) { return (TurnActions{horses} * 0x010101) << kBet; }

// The actions that bear each horse's number.
inline constexpr auto kNumbered = [] {
  ByHorse<TurnActions> table{};
  for (Action action = 0; action < kTurnActions; ++action) {
    table[kMeanings[action].horse] |= bit<TurnActions>(action);
  }
  return table;
}();

// The concessions that Scatter Shot adds to each number.
inline constexpr auto kNeighbouringCells = [] {
  ByHorse<Cells> table{};
  for (int horse = 1; horse < kHorses; ++horse) {
    table[horse] |= static_cast<Cells>(kNumbered[horse - 1]);
    table[horse - 1] |= static_cast<Cells>(kNumbered[horse]);
  }
  return table;
}();

// An action has more to it if it leaves `row` or `column` all ticked, or if the player has one of
// `abilities`.
struct Watchers {
  std::uint32_t row = ~0U;
  std::uint32_t column = ~0U;
  Abilities abilities = 0;
};

inline constexpr auto kWatchers = [] {
  using enum Ability;
  std::array<Watchers, kTurnActions> table{};
  for (Action action = 0; action < kTurnActions; ++action) {
    Watchers& watchers = table[action];
    const Kind kind = kMeanings[action].kind;
    if (kind == Kind::kConcession) watchers = {row_through(action), column_through(action)};
    if (kind == Kind::kHelmet) watchers.abilities = set_of(kProductPlacement);
    if (kind == Kind::kJersey || kind == Kind::kBuy) watchers.row = 0;  // always
    if (kind == Kind::kBet) watchers.abilities = set_of(kFancyHat, kPayItForward, kStrungAlong);
  }
  return table;
}();

// The options of a decision: `first` plus each member of `offsets`, and then perhaps kSkip.
struct Choices {
  std::uint64_t offsets = 0;
  std::uint8_t first = 0;
  bool may_skip = false;

  constexpr int count() const { return count_of(offsets) + may_skip; }
};

// A row of `game.actions`.
struct ActionInfo {
  std::int32_t kind;
  std::int32_t horse;
  std::int32_t dollars;
  std::int32_t row;
  std::int32_t column;
  std::int32_t bonus;
};

}  // namespace playout::longshot
