// All that follows from an action: a jersey's mark, abilities and bonuses.
#include <utility>

#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {
namespace {

using enum Ability;

constexpr Choices one_of(Action first, std::uint64_t offsets) {
  return {offsets, static_cast<std::uint8_t>(first), false};
}
constexpr Choices may(Action first, std::uint64_t offsets) {
  return {offsets, static_cast<std::uint8_t>(first), offsets != 0};
}
constexpr Horses all_but(unsigned horses) { return ~horses; }

Choices bonus_choices(const State& state) {
  unsigned kinds = 0;
#pragma GCC unroll 9
  for (int index = 0; index < kBonuses; ++index) {
    const auto bonus = static_cast<Bonus>(index);
    const bool has_target = bonus == Bonus::kCash || Game::targets_of(bonus, state).offsets != 0;
    kinds |= static_cast<unsigned>(has_target & (state.sheet().boxes_left[index] > 0)) << index;
  }
  return one_of(kBonus, kinds);
}

Choices ability_choices(const Game& game, const State& state) {
  const Race& race = state.race;
  const int horse = state.pending.horse;
  switch (state.pending.ability) {
    case kChainReaction:
      return may(kConcession, static_cast<Cells>(~state.sheet().crossed()));
    case kMiracleWorker:
      return may(kConcession, ~state.sheet().ticked);
    case kProductPlacement:
      return may(kFreeBet, race.racing & bit(horse));
    case kPayItForward:
      return may(kForward, count_of(race.level_with(horse)) > 1 ? race.racing & bit(horse) : 0);
    case kDoubleCrosser:
      return may(kMark, all_but(race.marks[horse]));
    case kPartnerInCrime:
      return may(kForward, race.racing & ~game.carrying(kPartnerInCrime));
    case kFairPlay:
      return may(kForward, race.behind_the_leader());
    case kDonutDollie:
    case kRecedingMareLine:
      return may(kFurther, 1);
    case kStrungAlong:
      return may(kForward, race.racing & bit(horse));
    case kCharleyHorse:
      return may(kBack, race.racing);
    default:
      return {};
  }
}

// The rest of one player's turn. A function that returns a bool says whether it posed a decision.
class Turn {
 public:
  Turn(const Game& game, State& state)
      : game_(game),
        state_(state),
        race_(state.race),
        pending_(state.pending),
        sheet_(state.sheet()) {}

  bool use_die_ability() {
    const Abilities ability = kDieAbilities[state_.rolled];
    if (ability == set_of(kFairPlay)) return resolve(kFairPlay);
    if (ability == set_of(kTooLucky)) sheet_.earn(2);
    if (ability == set_of(kMagicHateBall)) {
      for (int seat = 0; seat < game_.players(); ++seat) {
        if (seat != state_.turn) state_.sheets[seat].lose(2);
      }
    }
    return false;
  }

  // The action is already paid for and written on the sheet.
  bool after(Action action) {
    const auto [kind, horse, dollars, bonus] = kMeanings[action];
    if (kind == Kind::kJersey) return after_jersey(horse);
    if (kind == Kind::kConcession) after_concession(action);
    if (kind == Kind::kHelmet) after_helmet(horse);
    if (kind == Kind::kBuy) gain(horse);
    if (kind == Kind::kBet) after_bet_action(horse, dollars);
    return false;
  }

  bool choose(Action action) {
    const auto [kind, horse, dollars, bonus] = kMeanings[action];
    const Ability ability = std::exchange(pending_.ability, kNone);
    switch (kind) {
      case Kind::kMark:
        race_.marks[pending_.horse] |= bit(horse);
        return false;
      case Kind::kBonus:
        take(bonus);
        return false;
      case Kind::kForward:
      case Kind::kBack:
        if (ability == kNone) return move_by_bonus(horse);
        move_by(ability, horse);
        return false;
      case Kind::kFurther:
        ++pending_.further;
        return false;
      case Kind::kSkip:
        return false;
      default:
        return receive(action, ability);
    }
  }

  // Abilities come first, then the target of a chosen bonus, then the bonuses still owed.
  bool carry_on() {
    while (true) {
      bool asked = false;
      if (pending_.triggered != 0) {
        const int horse = lowest(pending_.triggered) / 8;
        pending_.triggered -= kOnesOf[bit(horse)];
        asked = resolve(game_.stable()[horse].ability);
      } else {
        pending_.horse = kNoHorse;
        if (pending_.bonus != Bonus::kNone) {
          asked = ask(Decision::kTarget, Game::targets_of(pending_.bonus, state_));
        } else if (pending_.bonuses_owed > 0) {
          asked = ask(Decision::kBonus, bonus_choices(state_));
        } else {
          return false;
        }
      }
      if (asked) return true;
    }
  }

 private:
  // Poses a decision, or takes it if it has only one option.
  bool ask(Decision decision, Choices choices) {
    state_.decision = decision;
    state_.choices = choices;
    if (choices.count() > 1) return true;
    return choices.offsets != 0 && choose(choices.first + lowest(choices.offsets));
  }

  void trigger(Ability ability, bool condition = true) {
    pending_.triggered += kOnesOf[game_.carrying(ability) & sheet_.owned] * condition;
  }

  bool resolve(Ability ability) {
    if (ability == kFancyHat) sheet_.earn(kFancyHatPays);
    if (ability == kStickyFingers) rob_the_owner(pending_.horse);
    pending_.ability = ability;
    if (ask(Decision::kAbility, ability_choices(game_, state_))) return true;
    pending_.ability = kNone;
    return false;
  }

  void rob_the_owner(int horse) {
    for (int seat = 0; seat < game_.players(); ++seat) {
      Sheet& other = state_.sheets[seat];
      if (seat != state_.turn && has(other.owned, horse)) sheet_.earn(other.lose(2));
    }
  }

  void after_concession(int cell) {
    const bool row = (row_through(cell) & ~sheet_.crossed()) == 0;
    const bool column = (column_through(cell) & ~sheet_.crossed()) == 0;
    pending_.bonuses_owed += row + column;
    trigger(kCharleyHorse, row);
    trigger(kChainReaction, column);
  }

  void after_helmet(int horse) {
    pending_.horse = horse;
    trigger(kProductPlacement, has(sheet_.sets(), horse));
  }

  bool after_jersey(int horse) {
    pending_.horse = horse;
    trigger(kStickyFingers);
    trigger(kDoubleCrosser);
    trigger(kProductPlacement, has(sheet_.sets(), horse));
    return ask(Decision::kMark, one_of(kMark, all_but(race_.marks[horse])));
  }

  void after_bet_action(int horse, int dollars) {
    pending_.horse = horse;
    trigger(kFancyHat, has(sheet_.helmets(), horse));
    trigger(kStrungAlong, dollars == 1);
    trigger(kPayItForward, dollars == 3);
  }

  void gain(int horse) {
    game_.hand_over(state_, sheet_, horse);
    const Ability ability = game_.stable()[horse].ability;
    trigger(ability, ability == kMiracleWorker || ability == kPartnerInCrime);
  }

  void take(Bonus bonus) {
    --pending_.bonuses_owed;
    --sheet_.boxes_left[static_cast<int>(bonus)];
    if (bonus == Bonus::kCash) {
      sheet_.earn(sheet_.can(kSilverSpoon) ? 9 : 7);
      return;
    }
    pending_.bonus = bonus;
    trigger(kDonutDollie, moves_horses(bonus));
    trigger(kRecedingMareLine, moves_back(bonus));
  }

  // Something for nothing, from an ability or else from the chosen bonus.
  bool receive(Action action, Ability ability) {
    const auto [kind, horse, dollars, bonus] = kMeanings[action];
    pending_.bonus = Bonus::kNone;
    if (kind == Kind::kFreeHorse) {
      gain(horse);
    } else if (kind == Kind::kFreeBet) {
      const int by_bonus = sheet_.can(kThreeFourFive) ? 5 : 3;
      sheet_.add_bet(horse, ability == kProductPlacement ? 2 : by_bonus);
      if (sheet_.can(kFancyHat) && has(sheet_.helmets(), horse)) sheet_.earn(kFancyHatPays);
    } else {
      sheet_.ticked |= bit(action);
      return after(action);
    }
    return false;
  }

  bool move_by_bonus(int horse) {
    race_.nudge(horse, steps_of(pending_.bonus, pending_.further));
    if (moves_two(pending_.bonus) && state_.decision == Decision::kTarget) {
      pending_.horse = horse;
      state_.decision = Decision::kSecondTarget;
      return ask(state_.decision, game_.choices_of(state_));
    }
    pending_.bonus = Bonus::kNone;
    pending_.further = 0;
    return false;
  }

  void move_by(Ability ability, int target) {
    const auto [horses, steps] = game_.move_of(ability, race_, target);
    for (const int horse : Members(horses)) race_.nudge(horse, steps);
  }

  const Game& game_;
  State& state_;
  Race& race_;
  Pending& pending_;
  Sheet& sheet_;
};

}  // namespace

Choices Game::targets_of(Bonus bonus, const State& state) {
  const Sheet& sheet = state.sheet();
  switch (bonus) {
    case Bonus::kFreeBet:
      return one_of(kFreeBet, state.open_to_bets(sheet));
    case Bonus::kHelmet:
      return one_of(kHelmet, all_but(sheet.helmets()));
    case Bonus::kJersey:
      return one_of(kJersey, all_but(sheet.jerseys()));
    case Bonus::kFreeHorse:
      return one_of(kFreeHorse, state.for_sale());
    default:
      return moves_horses(bonus) ? one_of(moves_back(bonus) ? kBack : kForward, state.race.racing)
                                 : Choices{};
  }
}

Game::Move Game::move_of(Ability ability, const Race& race, int target) const {
  const auto alone = bit<Horses>(target);
  switch (ability) {
    case kPayItForward:
      return {race.level_with(target), 1};
    case kPartnerInCrime:
      return {static_cast<Horses>((alone | carrying(ability)) & race.racing), 2};
    case kFairPlay:
      return {alone, 2};
    case kCharleyHorse:
      return {alone, -1};
    default:
      return {alone, 1};  // Strung Along
  }
}

Choices Game::choices_of(const State& state) const {
  Choices targets = targets_of(state.pending.bonus, state);
  switch (state.decision) {
    case Decision::kAction:
      return {.offsets = turn_actions(state)};
    case Decision::kMark:
      return one_of(kMark, all_but(state.race.marks[state.pending.horse]));
    case Decision::kBonus:
      return bonus_choices(state);
    case Decision::kSecondTarget:
      targets.offsets &= all_but(bit(state.pending.horse));
      return targets;
    case Decision::kTarget:
      return targets;
    case Decision::kAbility:
      return ability_choices(*this, state);
    case Decision::kOver:
      break;
  }
  return {};
}

bool Game::use_die_ability(State& state) const { return Turn(*this, state).use_die_ability(); }

bool Game::after_action(State& state, Action action) const {
  Turn turn(*this, state);
  return turn.after(action) || turn.carry_on();
}

bool Game::follow_up(State& state, Action action) const {
  const bool action_is_to_come = state.pending.ability == kFairPlay;
  Turn turn(*this, state);
  if (turn.choose(action)) return true;
  return action_is_to_come ? offer_actions(state) : turn.carry_on();
}

}  // namespace playout::longshot
