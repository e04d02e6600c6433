// The rules of Long Shot: rounds, turns and the five actions. What an action sets off is in
// follow_ups.wide.cpp. docs/longshot.md states it all in words.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>

#include "core/field_set.hpp"
#include "core/game.hpp"
#include "games/longshot/rules/stable.hpp"
#include "games/longshot/rules/state.hpp"

namespace playout::longshot {

// The purposes of chance.
inline constexpr int kCardDeck = 0;
inline constexpr int kHorseRoll = 1;
inline constexpr int kMovementRoll = 2;

// The stable, as every view has it.
struct ShownCards {
  decltype(View::abilities) abilities;
  decltype(View::prices) prices;
  decltype(View::odds) odds;
};

class Game {
 public:
  using State = longshot::State;
  using View = longshot::View;
  using ActionInfo = longshot::ActionInfo;

  static constexpr std::string_view kName = "longshot";
  static constexpr std::string_view kSummary = "Long Shot: The Dice Game: bet on a horse race";
  static constexpr int kRulesVersion = 1;
  static constexpr bool kStopsBeforeLuck = true;

  // options.cpp
  static Options options();
  explicit Game(const Reader& options);

  int players() const { return players_; }
  static constexpr bool has_secrets() { return false; }
  const Stable& stable() const { return stable_; }
  const ShownCards& shown_cards() const { return shown_cards_; }

  State start(ChanceSource auto& chance) const {
    State state;
    set_up(state, chance);
    begin_round(state, chance);
    return state;
  }

  static Seats to_act(const State& state) {
    return state.decision == Decision::kOver ? 0 : bit(state.turn);
  }

  static void legal(const State& state, int /*seat*/, ActionList& actions) {
    const Choices choices = state.choices;
    const int span = choices.first == kConcession ? kTurnActions : 16;
    for (int first = 0; first < span; first += 8) {
      actions.push_members((choices.offsets >> first) & 0xff, choices.first + first);
    }
    if (choices.may_skip) actions.push_back(kSkip);
  }

  static void mark_legal(const State& state, int /*seat*/, std::uint8_t* mask) {
    const Choices choices = state.choices;
    if (choices.first == kConcession) {
#pragma GCC unroll 8
      for (int first = 0; first < kTurnActions; first += 8) {
        std::memcpy(mask + kConcession + first, &kOnesOf[(choices.offsets >> first) & 0xff], 8);
      }
    } else {
      for (const int offset : Members(choices.offsets)) mask[choices.first + offset] = 1;
    }
    mask[kSkip] = choices.may_skip;
  }

  static bool is_legal(const State& state, int /*seat*/, Action action) {
    if (action == kSkip) return state.choices.may_skip;
    const int offset = action - state.choices.first;
    return offset >= 0 && offset < kTurnActions && has(state.choices.offsets, offset);
  }

  static Action random_action(const State& state, int /*seat*/, Rng& rng) {
    const Choices& choices = state.choices;
    const int rank = static_cast<int>(rng.below(choices.count()));
    if (rank == count_of(choices.offsets)) return kSkip;
    return choices.first == kConcession ? nth(choices.offsets, rank)
                                        : choices.first + nth_of_16(choices.offsets, rank);
  }

  void apply(State& state, int /*seat*/, Action action, ChanceSource auto& chance) const {
    if (!decide(state, action)) next_turn(state, chance);
  }

  static int length(const State& state) { return state.round; }

  // score.wide.cpp
  Outcome outcome(const State& state) const;
  ByHorse<int> payouts(const Race& race) const;  // of a $1 bet, if the game ended now
  Score score(const Race& race, const ByHorse<int>& payouts, const Sheet& sheet) const;
  int certain_money(const Sheet& sheet) const;  // what does not depend on the race

  // io/view_fields.cpp and io/view.hot.cpp
  static Fields view_fields();
  void observe(const State& state, int seat, View& view) const;
  void observe(const State& state, int seat, View& view, const FieldSet& wanted) const;
  bool can_sample(const View& view) const;
  State sample(const View& view, Rng& rng) const;

  // io/text.cpp
  static int action_count() { return kActions; }
  static Fields action_fields();
  static ActionInfo action_info(Action action);
  static std::string action_name(Action action);
  std::string render(const State& state, int viewer) const;

  // io/position.cpp
  Value::Map write(const State& state) const;
  State read(const Reader& position, Chance& chance) const;

  // follow_ups.wide.cpp
  struct Move {
    Horses horses;
    int steps;
  };
  Move move_of(Ability ability, const Race& race, int target) const;
  static Choices targets_of(Bonus bonus, const State& state);
  Choices choices_of(const State& state) const;

  // The horse that has an ability, as a set: it is empty if none has it.
  Horses carrying(Ability ability) const { return carriers_[static_cast<int>(ability)]; }

  // Takes a starting card out of the deck.
  static int draw(unsigned& deck, ChanceSource auto& chance) {
    const int card = nth_of_16(deck, chance.below(kCardDeck, count_of(deck)));
    deck &= ~bit(card);
    return card;
  }

  void begin_round(State& state, ChanceSource auto& chance) const {
    roll(state, chance);
    if (!begin_turn(state)) next_turn(state, chance);
  }

  void hand_over(State& state, Sheet& sheet, int horse) const {
    state.unowned &= ~bit(horse);
    sheet.owned |= bit(horse);
    sheet.abilities |= set_of(stable_[horse].ability);
  }

  static TurnActions without_a_wild(const Sheet& sheet, int rolled) {
    return kNumbered[rolled] | (kNeighbouringCells[rolled] * sheet.can(Ability::kScatterShot));
  }

  static Horses free_to_back(const Sheet& sheet) {
    return ~sheet.backed * sheet.can(Ability::kEarlyBirdSpecial);
  }

  TurnActions turn_actions(const State& state) const {
    const Sheet& sheet = state.sheet();
    const TurnActions on_offer =
        actions_on(kBuy, state.for_sale()) | bets_on(state.open_to_bets(sheet));
    const TurnActions paid_for =
        affordable_[std::min(sheet.cash, kMostOnCard)] | bets_on(free_to_back(sheet));
    const TurnActions in_reach =
        without_a_wild(sheet, state.rolled) | -static_cast<TurnActions>(sheet.wilds > 0);
    return (~sheet.ticked | (on_offer & paid_for)) & in_reach;
  }

 private:
  friend class Lanes;  // it joins a game at the steps below

  void set_up(State& state, ChanceSource auto& chance) const {
    state.race = {.marks = first_marks_};
    state.round = 0;
    state.unowned = kAllHorses;
    unsigned deck = first_bits(kStartingCards.size());
    for (int seat = 0; seat < players_; ++seat) {
      state.sheets[seat] = kStartingSheets[draw(deck, chance)];
    }
  }

  static void roll(State& state, ChanceSource auto& chance) {
    state.round += state.round < kMostRounds;
    state.turn = state.roller;
    state.rolled = chance.below(kHorseRoll, kHorses);
    state.movement = kMovementDie[chance.below(kMovementRoll, kMovementDie.size())];
    state.race.run(state.rolled, state.movement);
  }

  // A state for features alone, which know it by its movement of 0.
  static void wait_for_roll(State& state) {
    ++state.round;
    state.turn = state.roller;
    state.movement = 0;
    state.decision = Decision::kAction;
  }

  static void finish(State& state) {
    state.decision = Decision::kOver;
    state.choices = {};
  }

  // Plays on until somebody has a decision, or the game is over.
  void next_turn(State& state, ChanceSource auto& chance) const {
    do {
      state.turn = seat_after(state.turn, 1, players_);
      if (state.turn != state.roller) continue;
      if (state.race.is_decided()) return finish(state);
      state.roller = seat_after(state.roller, 1, players_);
      if (is_withheld(chance)) return wait_for_roll(state);
      roll(state, chance);
    } while (!begin_turn(state));
  }

  // This and the functions below return whether the player now has a decision.
  bool begin_turn(State& state) const {
    const bool has_die_ability = (state.sheet().abilities & kDieAbilities[state.rolled]) != 0;
    return (has_die_ability && use_die_ability(state)) || offer_actions(state);
  }

  bool offer_actions(State& state) const {
    Sheet& sheet = state.sheet();
    const TurnActions actions = turn_actions(state);
    sheet.wilds += (actions == 0) & (sheet.wilds < kWilds);
    state.decision = Decision::kAction;
    state.choices = {.offsets = actions};
    return actions != 0;
  }

  bool decide(State& state, Action action) const {
    if (state.decision != Decision::kAction) return follow_up(state, action);
    return write_down(state, action) && after_action(state, action);
  }

  // Which action comes is hard to predict, so all five take one path, on which most steps are idle.
  // Returns false if the action cannot have set off anything more.
  bool write_down(State& state, Action action) const {
    Sheet& sheet = state.sheet();
    const Meaning& meaning = kMeanings[action];
    const Watchers& watchers = kWatchers[action];
    const bool is_free = has(bets_on(free_to_back(sheet)), action);
    sheet.wilds -= !has(without_a_wild(sheet, state.rolled), action);
    sheet.cash -= costs_[action] * !is_free;
    sheet.add_bet(meaning.horse, meaning.dollars);
    sheet.ticked |= static_cast<std::uint32_t>(bit<TurnActions>(action));
    return ((watchers.row & ~sheet.ticked) == 0) | ((watchers.column & ~sheet.ticked) == 0) |
           ((watchers.abilities & sheet.abilities) != 0);
  }

  // score.wide.cpp
  int ability_money(const Race& race, const Sheet& sheet) const;

  // follow_ups.wide.cpp
  bool use_die_ability(State& state) const;
  bool after_action(State& state, Action action) const;
  bool follow_up(State& state, Action action) const;

  int players_;
  Stable stable_;
  ShownCards shown_cards_{};
  ByHorse<Horses> first_marks_{};
  std::array<Horses, kAbilityNames.size()> carriers_{};
  std::array<std::uint8_t, kTurnActions> costs_{};
  std::array<TurnActions, kMostOnCard + 1> affordable_{};  // by cash
};

}  // namespace playout::longshot
