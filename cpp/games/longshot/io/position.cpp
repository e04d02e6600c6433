// A state as a dict in the terms of the table. docs/longshot.md lists the keys and their defaults.
#include <algorithm>
#include <string>

#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {
namespace {

using enum Ability;

Value::List names_of_cells(Cells cells) {
  Value::List names;
  for (const int cell : Members(cells)) names.emplace_back(kCellNames[cell]);
  return names;
}

Value write_sheet(const Sheet& sheet) {
  Value::List bonuses;
  for (int bonus = 0; bonus < kBonuses; ++bonus) {
    bonuses.insert(bonuses.end(), kBonusBoxes[bonus] - sheet.boxes_left[bonus], kBonusNames[bonus]);
  }
  return Value::Map{
      {"cash", sheet.cash},
      {"wilds", sheet.wilds},
      {"bets", list_of(sheet.bets, kHorses)},
      {"crossed", names_of_cells(sheet.crossed())},
      {"helmets", list_of_set(sheet.helmets(), 1)},
      {"jerseys", list_of_set(sheet.jerseys(), 1)},
      {"horses", list_of_set(sheet.owned, 1)},
      {"bonuses", bonuses},
  };
}

void read_race(const Game& game, const Reader& position, Race& race) {
  for (const Reader& item : position["podium"].items(0, kPlaces)) {
    const int horse = item.integer(1, kHorses) - 1;
    item.require(has(race.racing, horse), "is already on the podium");
    race.finish(horse);
  }
  const auto positions = position["positions"].items(kHorses, kHorses);
  const auto marks = position["marks"].items(kHorses, kHorses);
  for (int horse = 0; horse < kHorses; ++horse) {
    race.put(horse, positions[horse].integer(0, kFinish, race.position(horse)));
    positions[horse].require(has(race.racing, horse) == (race.position(horse) < kFinish),
                             "must be 16 for a horse in `podium`, and less for any other");
    race.marks[horse] =
        marks[horse].given() ? marks[horse].set(1, kHorses) : game.stable()[horse].marks;
  }
}

// The lines that the sheet has completed, less the bonuses that it has taken.
int bonuses_unclaimed(const Sheet& sheet) {
  int count = full_lines(sheet.crossed());
  for (int bonus = 0; bonus < kBonuses; ++bonus) {
    count -= kBonusBoxes[bonus] - sheet.boxes_left[bonus];
  }
  return count;
}

void read_sheet(const Game& game, const Reader& table, State& state, Sheet& sheet) {
  sheet.cash = table["cash"].integer(0, kMostMoney, kStartingCash);
  sheet.wilds = table["wilds"].integer(0, kWilds, kWilds);
  const auto bets = table["bets"].items(kHorses, kHorses);
  for (int horse = 0; horse < kHorses; ++horse) {
    sheet.add_bet(horse, bets[horse].integer(0, kMostMoney, 0));
  }
  for (const Reader& item : table["crossed"].items(0, kCells)) {
    const int cell = item.choice(kCellNames);
    item.require(!has(sheet.crossed(), cell), "is listed twice");
    sheet.ticked |= bit(cell);
  }
  sheet.ticked |= actions_on(kHelmet, table["helmets"].set(1, kHorses)) |
                  actions_on(kJersey, table["jerseys"].set(1, kHorses));
  for (const int horse : Members(table["horses"].set(1, kHorses))) {
    table["horses"].require(has(state.unowned, horse),
                            "lists " + std::to_string(horse + 1) + ", which another player owns");
    game.hand_over(state, sheet, horse);
  }
  for (const Reader& item : table["bonuses"].items(0, 2 * kSide)) {
    std::uint8_t& boxes = sheet.boxes_left[item.choice(Names(kBonusNames).first(kBonuses))];
    item.require(boxes > 0, "is listed more often than it has boxes");
    --boxes;
  }
  table["bonuses"].require(bonuses_unclaimed(sheet) >= 0,
                           "lists more bonuses than `crossed` has complete rows and columns");
}

void read_sheets(const Game& game, const Reader& list, State& state, Chance& chance) {
  const auto tables = list.items(game.players(), game.players());
  unsigned deck = first_bits(kStartingCards.size());
  Seats to_be_dealt = 0;
  for (int seat = 0; seat < game.players(); ++seat) {
    const Reader& table = tables[seat];
    table.allow_keys(
        {"card", "cash", "wilds", "bets", "crossed", "helmets", "jerseys", "horses", "bonuses"});
    read_sheet(game, table, state, state.sheets[seat]);
    const bool is_filled_in = table["bets"].given() || table["crossed"].given();
    if (table["card"].given()) {
      const int card = table["card"].integer(1, kStartingCards.size()) - 1;
      table["card"].require(!is_filled_in, "stands for `bets` and `crossed`: give it, or them");
      table["card"].require(has(deck, card), "is another player's card");
      deck &= ~bit(card);
      state.sheets[seat].copy_from(kStartingCards[card]);
    } else if (!is_filled_in) {
      to_be_dealt |= bit(seat);
    }
  }
  for (const int seat : Members(to_be_dealt)) {
    state.sheets[seat].copy_from(kStartingCards[Game::draw(deck, chance)]);
  }
}

constexpr Abilities kAfterLine = set_of(kChainReaction, kCharleyHorse);
constexpr Abilities kBeforeMove = set_of(kDonutDollie, kRecedingMareLine);

bool is_asking(const State& state, Abilities abilities) {
  return (set_of(state.pending.ability) & abilities) != 0;
}

// The abilities that can be waiting behind this decision: those that have the same cause.
Abilities can_wait(const State& state) {
  if (state.decision == Decision::kMark) return kAfterJersey;
  if (is_asking(state, kAfterBet)) return set_of(kFancyHat);
  for (const Abilities group : {kAfterLine, kAfterJersey, kBeforeMove}) {
    if (is_asking(state, group)) return group;
  }
  return 0;
}

void read_triggered(const Game& game, const Reader& list, State& state) {
  const Sheet& sheet = state.sheet();
  Abilities possible = can_wait(state) & sheet.abilities & ~set_of(state.pending.ability);
  if (!moves_back(state.pending.bonus)) possible &= ~set_of(kRecedingMareLine);
  // Charley Horse alone can wait several times: once for each row.
  int rows = is_asking(state, kAfterLine) && sheet.can(kCharleyHorse)
                 ? full_rows(sheet.crossed()) - (state.pending.ability == kCharleyHorse)
                 : 0;
  for (const Reader& item : list.items(0, kSide)) {
    const auto ability = static_cast<Ability>(item.choice(kAbilityNames));
    item.require(ability == kCharleyHorse ? rows-- > 0 : (possible & set_of(ability)) != 0,
                 "is not an ability of this player that can be waiting at this decision");
    possible &= ~set_of(ability);
    state.pending.triggered += kOnesOf[game.carrying(ability)];
  }
}

void read_bonus(const Reader& position, State& state) {
  Pending& pending = state.pending;
  const Reader bonus = position["bonus"];
  pending.bonus = static_cast<Bonus>(bonus.choice(kBonusNames, kBonuses));
  const bool is_asked_further = is_asking(state, kBeforeMove);
  if (state.decision == Decision::kSecondTarget) {
    bonus.require(moves_two(pending.bonus), "must be two_forward or two_back at this decision");
  } else if (pending.ability == kRecedingMareLine) {
    bonus.require(moves_back(pending.bonus), "must be two_back or one_back at this decision");
  } else if (is_asked_further) {
    bonus.require(moves_horses(pending.bonus), "must be one that moves horses at this decision");
  } else if (state.decision == Decision::kTarget) {
    bonus.require(pending.bonus != Bonus::kNone && pending.bonus != Bonus::kCash,
                  "must name a bonus that has a target at this decision");
  } else {
    bonus.require(pending.bonus == Bonus::kNone, "must be none at this decision");
  }
}

void read_pending(const Game& game, const Reader& position, State& state) {
  Pending& pending = state.pending;
  const Decision decision = state.decision;
  const Reader ability = position["ability"];
  pending.ability = static_cast<Ability>(ability.choice(kAbilityNames, 0));
  if (decision == Decision::kAbility) {
    ability.require(pending.ability != kNone && state.sheet().can(pending.ability),
                    "must name the ability of a horse that this player owns");
  } else {
    ability.require(pending.ability == kNone, "must be none unless `decision` is ability");
  }
  read_bonus(position, state);
  read_triggered(game, position["triggered"], state);

  const bool has_horse = is_about_a_horse(decision, pending.ability);
  pending.horse =
      (has_horse ? position["horse"].integer(1, kHorses) : position["horse"].integer(0, 0, 0)) - 1;

  const int still_to_ask = is_asking(state, kBeforeMove) + count_of(pending.triggered);
  const int most_further = moves_horses(pending.bonus) ? 2 - still_to_ask : 0;
  pending.further = position["further"].integer(0, most_further, 0);

  // Never more than was earned, so that a bonus box is left for each.
  const bool has_acted =
      decision != Decision::kAction && decision != Decision::kOver && pending.ability != kFairPlay;
  const int least_owed = decision == Decision::kBonus;
  const int most_owed = has_acted ? bonuses_unclaimed(state.sheet()) : 0;
  position["decision"].require(least_owed <= most_owed,
                               "is bonus, but no row or column of this player has earned one");
  pending.bonuses_owed = position["bonuses_owed"].integer(least_owed, most_owed, least_owed);
}

void read_decision(const Game& game, const Reader& position, State& state) {
  state.rolled = position["rolled"].integer(1, kHorses) - 1;
  state.movement = position["movement"].integer(0, kMovementDie.back(), 0);
  state.turn = position["turn"].integer(0, game.players() - 1, state.roller);
  state.decision = static_cast<Decision>(position["decision"].choice(kDecisionNames, 0));
  read_pending(game, position, state);
  state.choices = game.choices_of(state);
  if (state.decision == Decision::kOver) {
    position["podium"].require(state.race.is_decided(), "must list three horses once it is over");
    state.turn = state.roller;
  } else if (state.decision == Decision::kAction) {
    position["turn"].require(state.choices.count() > 0,
                             "is a seat that has no legal action: give the next seat that has one");
  } else {
    position["decision"].require(state.choices.count() > 1,
                                 "has fewer than two options here, so the game would not ask it");
  }
}

}  // namespace

Value::Map Game::write(const State& state) const {
  const Race& race = state.race;
  Value::List positions;
  Value::List marks;
  Value::List triggered;
  for (int horse = 0; horse < kHorses; ++horse) {
    positions.emplace_back(race.position(horse));
    marks.emplace_back(list_of_set(race.marks[horse], 1));
    triggered.insert(triggered.end(), (state.pending.triggered >> (8 * horse)) & 0xff,
                     name_of(stable_[horse].ability, kAbilityNames));
  }
  Value::List podium;
  for (int place = 0; place < race.finished; ++place) podium.emplace_back(race.podium[place] + 1);
  Value::List sheets;
  for (int seat = 0; seat < players_; ++seat) sheets.push_back(write_sheet(state.sheets[seat]));
  return {
      {"round", state.round},
      {"roller", state.roller},
      {"rolled", state.rolled + 1},
      {"movement", state.movement},
      {"positions", positions},
      {"podium", podium},
      {"marks", marks},
      {"sheets", sheets},
      {"turn", state.turn},
      {"decision", name_of(state.decision, kDecisionNames)},
      {"ability", name_of(state.pending.ability, kAbilityNames)},
      {"bonus", name_of(state.pending.bonus, kBonusNames)},
      {"further", state.pending.further},
      {"horse", state.pending.horse + 1},
      {"triggered", triggered},
      {"bonuses_owed", state.pending.bonuses_owed},
  };
}

State Game::read(const Reader& position, Chance& chance) const {
  constexpr std::array<std::string_view, 16> kKeys{
      "round", "roller",   "positions", "podium", "marks",   "sheets", "rolled",    "movement",
      "turn",  "decision", "ability",   "bonus",  "further", "horse",  "triggered", "bonuses_owed"};
  constexpr int kKeysBeforeTheRoll = 6;
  position.allow_keys(kKeys);
  State state;
  read_race(*this, position, state.race);
  read_sheets(*this, position["sheets"], state, chance);
  state.round = position["round"].integer(1, kMostRounds, 1);
  state.roller = position["roller"].integer(0, players_ - 1, (state.round - 1) % players_);
  if (position["rolled"].given()) {
    read_decision(*this, position, state);
    return state;
  }
  for (const std::string_view key : Names(kKeys).subspan(kKeysBeforeTheRoll)) {
    position[key].require(!position[key].given(), "needs `rolled`, the number on the horse die");
  }
  position["podium"].require(!state.race.is_decided(),
                             "is full, so no round begins: give `rolled` of the last round");
  --state.round;
  begin_round(state, chance);
  return state;
}

}  // namespace playout::longshot
