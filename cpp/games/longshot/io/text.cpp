// Long Shot for people: the names of actions, and the drawing of a state.
#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {
namespace {

constexpr std::array<std::string_view, kPlaces> kPlaceNames{"1st", "2nd", "3rd"};

std::string spaced(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', ' ');
  return text;
}

std::string number(int horse) { return std::to_string(horse + 1); }
std::string dollars(int amount) {
  return (amount < 0 ? "-$" : "$") + std::to_string(std::abs(amount));
}

std::string numbers(Horses horses) {
  std::string text;
  for (const int horse : Members(horses)) text += number(horse);
  return text.empty() ? "-" : text;
}

std::string question(const State& state) {
  const Pending& pending = state.pending;
  const std::string bonus = spaced(name_of(pending.bonus, kBonusNames));
  switch (state.decision) {
    case Decision::kMark:
      return "mark a horse on the card of horse " + number(pending.horse);
    case Decision::kBonus:
      return "choose a bonus";
    case Decision::kTarget:
      return "choose the target of the bonus '" + bonus + "'";
    case Decision::kSecondTarget:
      return "choose the second target of the bonus '" + bonus + "'";
    case Decision::kAbility:
      return "use or skip '" + spaced(name_of(pending.ability, kAbilityNames)) + "'" +
             (pending.horse != kNoHorse ? " for horse " + number(pending.horse) : "") +
             (pending.bonus != Bonus::kNone ? " for the bonus '" + bonus + "'" : "");
    default:
      return "take an action";
  }
}

void draw_heading(std::ostream& text, const State& state) {
  if (state.decision == Decision::kOver) {
    text << "Long Shot, game over after " << state.round << " rounds";
    return;
  }
  text << "Long Shot, round " << state.round << (state.race.is_decided() ? " (the last)" : "")
       << ": seat " << +state.roller << " rolled horse " << number(state.rolled);
  if (state.movement != 0) text << ", movement " << +state.movement;
  text << "\nseat " << +state.turn << " to " << question(state);
  if (state.pending.further > 0) text << ", " << +state.pending.further << " further";
  if (state.pending.bonuses_owed > 0) text << "; bonuses owed: " << +state.pending.bonuses_owed;
}

std::string lane(const Race& race, int horse) {
  std::string text;
  for (int position = 0; position < kFinish; ++position) {
    if (position == kNoBetLine) text += ':';
    text += position == race.position(horse) ? number(horse) : ".";
  }
  const int place = race.place(horse);
  return text + "|" +
         (place != 0 ? std::string(kPlaceNames[place - 1]) : std::to_string(race.position(horse)));
}

void draw_track(std::ostream& text, const Game& game, const State& state) {
  text << "\n\n  track                  odds     price owner marks    ability";
  for (int horse = 0; horse < kHorses; ++horse) {
    const HorseCard& card = game.stable()[horse];
    std::string owner = "-";
    for (int seat = 0; seat < game.players(); ++seat) {
      if (has(state.sheets[seat].owned, horse)) owner = std::to_string(seat);
    }
    const std::string odds = std::to_string(card.odds[0]) + "/" + std::to_string(card.odds[1]) +
                             "/" + std::to_string(card.odds[2]);
    text << '\n'
         << number(horse) << ' ' << std::setw(23) << lane(state.race, horse) << std::setw(9) << odds
         << std::setw(6) << dollars(card.price) << std::setw(6) << owner << std::setw(9)
         << numbers(state.race.marks[horse]) << spaced(name_of(card.ability, kAbilityNames));
  }
}

std::string bets_of(const Sheet& sheet) {
  std::string text;
  for (const int horse : Members(sheet.backed)) {
    text += (text.empty() ? "" : ", ") + dollars(sheet.bets[horse]) + " on " + number(horse);
  }
  return text.empty() ? "-" : text;
}

std::string bonuses_taken(const Sheet& sheet) {
  std::string text;
  for (int bonus = 0; bonus < kBonuses; ++bonus) {
    for (int box = sheet.boxes_left[bonus]; box < kBonusBoxes[bonus]; ++box) {
      text += (text.empty() ? "" : ", ") + spaced(kBonusNames[bonus]);
    }
  }
  return text.empty() ? "-" : text;
}

void draw_sheet(std::ostream& text, int seat, const Sheet& sheet, const Score& score) {
  text << "\n\nseat " << seat << "    " << dollars(score.total()) << " = purse "
       << dollars(score.purse) << " + bets " << dollars(score.bets) << " + sets "
       << dollars(score.sets) << " + cash " << dollars(score.cash) << " + abilities "
       << dollars(score.abilities);
  const std::array<std::string, kSide> notes{
      "wilds " + std::to_string(sheet.wilds) + ", horses " + numbers(sheet.owned),
      "helmets " + numbers(sheet.helmets()) + ", jerseys " + numbers(sheet.jerseys()),
      "bets " + bets_of(sheet), "bonuses taken " + bonuses_taken(sheet)};
  for (int row = 0; row < kSide; ++row) {
    text << '\n';
    for (int cell = row * kSide; cell < (row + 1) * kSide; ++cell) {
      text << ' ' << (has(sheet.crossed(), cell) ? "x" : std::to_string(kGrid[cell]));
    }
    text << "  " << notes[row];
  }
}

}  // namespace

Fields Game::action_fields() {
  return {
      field("kind", &ActionInfo::kind, labelled(kKindNames)),
      field("horse", &ActionInfo::horse),
      field("dollars", &ActionInfo::dollars),
      field("row", &ActionInfo::row),
      field("column", &ActionInfo::column),
      field("bonus", &ActionInfo::bonus, labelled(kBonusNames)),
  };
}

ActionInfo Game::action_info(Action action) {
  const Meaning meaning = kMeanings[action];
  const bool is_cell = meaning.kind == Kind::kConcession;
  return {
      .kind = static_cast<int>(meaning.kind),
      .horse = meaning.horse + 1,
      .dollars = meaning.dollars,
      .row = is_cell ? (action / kSide) + 1 : 0,
      .column = is_cell ? (action % kSide) + 1 : 0,
      .bonus = static_cast<int>(meaning.bonus),
  };
}

std::string Game::action_name(Action action) {
  const Meaning meaning = kMeanings[action];
  std::string kind = spaced(name_of(meaning.kind, kKindNames));
  switch (meaning.kind) {
    case Kind::kConcession:
      return kind + " " + std::string(kCellNames[action]);
    case Kind::kBet:
      return kind + " " + dollars(meaning.dollars) + " on " + number(meaning.horse);
    case Kind::kBonus:
      return kind + " " + spaced(name_of(meaning.bonus, kBonusNames));
    case Kind::kFurther:
    case Kind::kSkip:
      return kind;
    default:
      return kind + " " + number(meaning.horse);
  }
}

std::string Game::render(const State& state, int /*viewer*/) const {
  std::ostringstream text;
  text << std::left;
  draw_heading(text, state);
  draw_track(text, *this, state);
  const ByHorse<int> paid = payouts(state.race);
  for (int seat = 0; seat < players_; ++seat) {
    draw_sheet(text, seat, state.sheets[seat], score(state.race, paid, state.sheets[seat]));
  }
  return text.str();
}

}  // namespace playout::longshot
