// The score sheet, and the order of the players.
#include <algorithm>

#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {
namespace {

// Higher is better: the podium, then the track, then no horse at all.
int best_placing(const Race& race, Horses owned) {
  int best = 0;
  for (const int horse : Members(owned & race.racing)) {
    best = std::max(best, 1 + race.position(horse));
  }
  for (int place = 0; place < race.finished; ++place) {
    best = std::max(best, has(owned, race.podium[place]) * (kFinish + kPlaces - place));
  }
  return best;
}

}  // namespace

ByHorse<int> Game::payouts(const Race& race) const {
  ByHorse<int> payouts;
  const Horses past = race.past_the_line();
  for (int horse = 0; horse < kHorses; ++horse) payouts[horse] = has(past, horse);
  for (int place = 0; place < race.finished; ++place) {
    payouts[race.podium[place]] = stable_[race.podium[place]].odds[place];
  }
  return payouts;
}

int Game::ability_money(const Race& race, const Sheet& sheet) const {
  using enum Ability;
  return (sheet.can(kLaundryDay) * 10 * (sheet.sets() == 0)) +
         (sheet.can(kGoldenCorral) * 10 * (count_of(sheet.owned) >= 3)) -
         (sheet.can(kPieInTheSky) * kPieInTheSkyCosts *
          count_of(race.racing & carrying(kPieInTheSky))) +
         (sheet.can(kLoneRanger) * 2 * count_of(sheet.helmets() ^ sheet.jerseys())) +
         (sheet.can(kBreadLine) * kBreadLinePays * full_rows(sheet.crossed()));
}

Score Game::score(const Race& race, const ByHorse<int>& payouts, const Sheet& sheet) const {
  Score score{.sets = kSetValue * count_of(sheet.sets()),
              .cash = sheet.cash,
              .abilities = ability_money(race, sheet)};
  for (int place = 0; place < race.finished; ++place) {
    score.purse += kPurse[place] * has(sheet.owned, race.podium[place]);
  }
  for (int horse = 0; horse < kHorses; ++horse) score.bets += sheet.bets[horse] * payouts[horse];
  return score;
}

int Game::certain_money(const Sheet& sheet) const {
  return score({.racing = 0}, {}, sheet).total();
}

Outcome Game::outcome(const State& state) const {
  Outcome outcome;
  outcome.length = length(state);
  const ByHorse<int> paid = payouts(state.race);
  ByPlayer<std::int64_t> merits{};
  for (int seat = 0; seat < players_; ++seat) {
    outcome.scores[seat] = score(state.race, paid, state.sheets[seat]).total();
    merits[seat] = (std::int64_t{outcome.scores[seat]} * (kFinish + kPlaces + 1)) +
                   best_placing(state.race, state.sheets[seat].owned);
  }
  outcome.rank_by(merits, players_);
  return outcome;
}

}  // namespace playout::longshot
