// The state of a game of Long Shot, and a seat's view of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "games/longshot/rules/actions.hpp"
#include "games/longshot/rules/components.hpp"
#include "games/longshot/rules/race.hpp"

namespace playout::longshot {

// One player's sheet.
struct Sheet {
  ByHorse<std::int32_t> bets{};
  std::int32_t cash = kStartingCash;
  std::uint32_t ticked = 0;  // cells, helmets and jerseys, each by the id of its action
  Abilities abilities = 0;   // of the horses owned
  Horses owned = 0;
  Horses backed = 0;  // those with a bet
  std::uint8_t wilds = kWilds;
  std::array<std::uint8_t, kBonuses> boxes_left = kBonusBoxes;

  constexpr Cells crossed() const { return ticked >> kConcession; }
  constexpr Horses helmets() const { return ticked >> kHelmet; }
  constexpr Horses jerseys() const { return ticked >> kJersey; }
  constexpr Horses sets() const { return helmets() & jerseys(); }
  constexpr bool can(Ability ability) const { return (abilities & set_of(ability)) != 0; }

  constexpr void earn(int dollars) { cash = std::min(cash + dollars, kMostMoney); }

  // Gives up `dollars`, or what there is, and returns the amount.
  constexpr int lose(int dollars) {
    const int lost = std::min(dollars, cash);
    cash -= lost;
    return lost;
  }

  constexpr void add_bet(int horse, int dollars) {
    bets[horse] = std::min(bets[horse] + dollars, kMostMoney);
    backed |= static_cast<unsigned>(dollars > 0) << horse;
  }

  constexpr void copy_from(const StartingCard& card) {
    for (int row = 0; row < kSide; ++row) ticked |= bit((row * kSide) + card.columns[row] - 1);
    for (const auto [dollars, number] : card.bets) add_bet(number - 1, dollars);
  }
};

inline constexpr auto kStartingSheets = [] {
  std::array<Sheet, kStartingCards.size()> sheets;
  for (std::size_t card = 0; card < sheets.size(); ++card) {
    sheets[card].copy_from(kStartingCards[card]);
  }
  return sheets;
}();

enum class Decision : std::uint8_t {
  kAction,
  kMark,
  kBonus,
  kTarget,        // of State::bonus
  kSecondTarget,  // of a bonus that moves two horses
  kAbility,       // the "may" of State::ability
  kOver,
};

inline constexpr std::array<std::string_view, 7> kDecisionNames{
    "action", "mark", "bonus", "target", "second_target", "ability", "over"};

// What the turn has set off, and is still to be done. It is all blank between turns.
//
// Abilities resolve depth first, yet need no stack. Only Chain Reaction triggers others while one
// waits, and the one that waits is Charley Horse: horse order gives the same sequence.
struct Pending {
  Packed triggered = 0;  // how often each horse's ability is still to resolve
  std::uint8_t bonuses_owed = 0;
  Bonus bonus = Bonus::kNone;        // chosen, and short of a target
  std::uint8_t further = 0;          // the steps that abilities have added to it
  Ability ability = Ability::kNone;  // being asked about
  std::int8_t horse = kNoHorse;      // of the jersey, set or bet, or the first of two targets
};

inline constexpr Abilities kAfterJersey =
    set_of(Ability::kStickyFingers, Ability::kDoubleCrosser, Ability::kProductPlacement);
inline constexpr Abilities kAfterBet =
    set_of(Ability::kFancyHat, Ability::kPayItForward, Ability::kStrungAlong);

// Whether Pending::horse names one.
constexpr bool is_about_a_horse(Decision decision, Ability ability) {
  return decision == Decision::kMark || decision == Decision::kSecondTarget ||
         (set_of(ability) & (kAfterJersey | kAfterBet)) != 0;
}

struct State {
  Race race;
  Pending pending;
  Choices choices;         // of the decision; worked out once, when it is posed
  std::int32_t round = 0;  // rolls so far
  Decision decision = Decision::kAction;
  std::uint8_t roller = 0;
  std::uint8_t turn = 0;
  std::uint8_t rolled = 0;
  std::uint8_t movement = 0;
  Horses unowned = kAllHorses;
  ByPlayer<Sheet> sheets;

  constexpr Sheet& sheet() { return sheets[turn]; }
  constexpr const Sheet& sheet() const { return sheets[turn]; }
  constexpr Horses for_sale() const { return race.racing & unowned; }
  constexpr Horses open_to_bets(const Sheet& player) const {
    return race.racing & (~race.past_the_line() | player.helmets());
  }
};

// The lines of the score sheet.
struct Score {
  int purse = 0;
  int bets = 0;
  int sets = 0;
  int cash = 0;
  int abilities = 0;

  constexpr int total() const { return purse + bets + sets + cash + abilities; }
};

// docs/longshot.md explains each field.
struct View {
  std::int32_t seat;
  std::int32_t players;
  std::int32_t round;
  std::int32_t roller;
  std::int32_t turn;
  std::int32_t rolled;
  std::int32_t movement;
  std::int32_t decision;
  std::int32_t ability;
  std::int32_t bonus;
  std::int32_t further;
  std::int32_t horse;
  std::int32_t bonuses_owed;
  ByHorse<std::int32_t> triggered;
  ByHorse<std::int32_t> positions;
  ByHorse<std::int32_t> places;
  ByHorse<std::int32_t> payouts;
  ByHorse<std::int32_t> owners;
  ByHorse<std::int32_t> abilities;
  ByHorse<std::int32_t> prices;
  ByHorse<std::array<std::int32_t, kPlaces>> odds;
  ByPlayer<std::int32_t> cash;
  ByPlayer<std::int32_t> wilds;
  ByPlayer<ByHorse<std::int32_t>> bets;
  ByPlayer<std::array<std::int32_t, kBonuses>> bonuses_left;
  ByPlayer<std::int32_t> purse_money;
  ByPlayer<std::int32_t> bet_money;
  ByPlayer<std::int32_t> set_money;
  ByPlayer<std::int32_t> ability_money;
  ByPlayer<std::int32_t> scores;
  ByHorse<ByHorse<std::uint8_t>> marks;
  ByPlayer<std::array<std::array<std::uint8_t, kSide>, kSide>> crossed;
  ByPlayer<ByHorse<std::uint8_t>> helmets;
  ByPlayer<ByHorse<std::uint8_t>> jerseys;
};

}  // namespace playout::longshot
