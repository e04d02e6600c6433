// From a state to a seat's view, and back. Nothing is hidden.
#include <algorithm>
#include <bit>
#include <functional>

#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {
namespace {

constexpr int kNobody = -1;

using Flags = ByHorse<std::uint8_t>;
using Grid = std::array<std::array<std::uint8_t, kSide>, kSide>;

Flags flags_of(Horses horses) { return std::bit_cast<Flags>(kOnesOf[horses]); }
Horses horses_of(const Flags& flags) { return at_least(std::bit_cast<Packed>(flags), 1); }

Grid grid_of(Cells cells) {
  return std::bit_cast<Grid>(std::array{kOnesOf[cells & 0xff], kOnesOf[cells >> 8]});
}
Cells cells_of(const Grid& grid) {
  const auto halves = std::bit_cast<std::array<Flags, 2>>(grid);
  return horses_of(halves[0]) | (horses_of(halves[1]) << 8);
}

void unpack(Packed bytes, ByHorse<std::int32_t>& numbers, int least = 0) {
  const auto each = std::bit_cast<Flags>(bytes);
  for (int horse = 0; horse < kHorses; ++horse) numbers[horse] = least + each[horse];
}
Packed packed(const ByHorse<std::int32_t>& numbers) {
  Packed bytes = 0;
  for (int horse = 0; horse < kHorses; ++horse) {
    bytes |= static_cast<Packed>(numbers[horse]) << (8 * horse);
  }
  return bytes;
}

void observe_sheet(const Sheet& sheet, int place, View& view, const auto& wanted) {
  view.cash[place] = sheet.cash;
  view.wilds[place] = sheet.wilds;
  view.bets[place] = sheet.bets;
  if (wanted(view, view.bonuses_left, view.crossed, view.helmets, view.jerseys)) {
    std::ranges::copy(sheet.boxes_left, view.bonuses_left[place].begin());
    view.crossed[place] = grid_of(sheet.crossed());
    view.helmets[place] = flags_of(sheet.helmets());
    view.jerseys[place] = flags_of(sheet.jerseys());
  }
}

void observe_score(const Score& score, int place, View& view) {
  view.purse_money[place] = score.purse;
  view.bet_money[place] = score.bets;
  view.set_money[place] = score.sets;
  view.ability_money[place] = score.abilities;
  view.scores[place] = score.total();
}

void observe_horses(const Race& race, const ShownCards& cards, View& view, const auto& wanted) {
  unpack(race.positions, view.positions);
  for (int place = 0; place < race.finished; ++place) view.places[race.podium[place]] = place + 1;
  if (wanted(view, view.marks)) std::ranges::transform(race.marks, view.marks.begin(), flags_of);
  if (!wanted(view, view.abilities, view.prices, view.odds)) return;
  view.abilities = cards.abilities;
  view.prices = cards.prices;
  view.odds = cards.odds;
}

void observe_wanted(const Game& game, const State& state, int seat, View& view,
                    const auto& wanted) {
  const int players = game.players();
  const auto place_of = [&](int other) { return other - seat + (other < seat ? players : 0); };
  view.round = state.round;
  view.roller = place_of(state.roller);
  view.turn = state.decision == Decision::kOver ? kNobody : place_of(state.turn);
  view.rolled = state.rolled + 1;
  view.movement = state.movement;
  view.decision = static_cast<int>(state.decision);
  view.ability = static_cast<int>(state.pending.ability);
  view.bonus = static_cast<int>(state.pending.bonus);
  view.further = state.pending.further;
  view.horse = state.pending.horse + 1;
  view.bonuses_owed = state.pending.bonuses_owed;
  if (wanted(view, view.triggered)) unpack(state.pending.triggered, view.triggered);
  observe_horses(state.race, game.shown_cards(), view, wanted);
  Packed owners = 0;  // by horse: a place, plus 1
  const bool is_scored = wanted(view, view.payouts, view.purse_money, view.bet_money,
                                view.set_money, view.ability_money, view.scores);
  if (is_scored) view.payouts = game.payouts(state.race);
  for (int place = 0; place < players; ++place) {
    const Sheet& sheet = state.sheets[seat_after(seat, place, players)];
    owners += kOnesOf[sheet.owned] * (place + 1);
    observe_sheet(sheet, place, view, wanted);
    if (is_scored) observe_score(game.score(state.race, view.payouts, sheet), place, view);
  }
  if (wanted(view, view.owners)) unpack(owners, view.owners, kNobody);
}

void sample_sheet(const View& view, int place, Sheet& sheet) {
  sheet.cash = view.cash[place];
  sheet.wilds = view.wilds[place];
  for (int horse = 0; horse < kHorses; ++horse) sheet.add_bet(horse, view.bets[place][horse]);
  for (int bonus = 0; bonus < kBonuses; ++bonus) {
    sheet.boxes_left[bonus] = view.bonuses_left[place][bonus];
  }
  sheet.ticked = cells_of(view.crossed[place]) |
                 actions_on(kHelmet, horses_of(view.helmets[place])) |
                 actions_on(kJersey, horses_of(view.jerseys[place]));
}

}  // namespace

[[gnu::flatten]] void Game::observe(const State& state, int seat, View& view) const {
  observe_wanted(*this, state, seat, view, EveryField());
}

void Game::observe(const State& state, int seat, View& view, const FieldSet& wanted) const {
  observe_wanted(*this, state, seat, view, wanted);
}

// Whatever `sample` and `write` use as an index or a count is one.
bool Game::can_sample(const View& view) const {
  const auto is_money = [](int dollars) { return dollars >= 0 && dollars <= kMostMoney; };
  for (int place = 0; place < players_; ++place) {
    if (!is_money(view.cash[place]) || !std::ranges::all_of(view.bets[place], is_money))
      return false;
    if (!std::ranges::equal(view.bonuses_left[place], kBonusBoxes, std::less_equal())) return false;
  }
  const bool names_a_horse = is_about_a_horse(static_cast<Decision>(view.decision),
                                              static_cast<Ability>(std::max(view.ability, 0)));
  return std::min({view.roller, view.rolled - 1, view.decision, view.ability, view.bonus}) >= 0 &&
         std::max({view.roller, view.turn, std::ranges::max(view.owners)}) < players_ &&
         std::ranges::count(view.positions, kFinish) <= kPlaces &&
         (view.horse > 0 || !names_a_horse);
}

State Game::sample(const View& view, Rng& /*rng*/) const {
  const auto seat_at = [&](int place) { return seat_after(view.seat, place, players_); };
  State state;
  state.round = view.round;
  state.roller = seat_at(view.roller);
  state.turn = view.turn == kNobody ? state.roller : seat_at(view.turn);
  state.rolled = view.rolled - 1;
  state.movement = view.movement;
  state.decision = static_cast<Decision>(view.decision);
  state.pending.triggered = packed(view.triggered);
  state.pending.bonuses_owed = view.bonuses_owed;
  state.pending.bonus = static_cast<Bonus>(view.bonus);
  state.pending.further = view.further;
  state.pending.ability = static_cast<Ability>(view.ability);
  state.pending.horse = view.horse - 1;
  Race& race = state.race;
  race.positions = packed(view.positions);
  race.racing = ~at_least(race.positions, kFinish);
  race.finished = kHorses - count_of(race.racing);
  for (int horse = 0; horse < kHorses; ++horse) {
    race.marks[horse] = horses_of(view.marks[horse]);
    if (view.places[horse] != 0) race.podium[view.places[horse] - 1] = horse;
    if (const int owner = view.owners[horse]; owner != kNobody) {
      hand_over(state, state.sheets[seat_at(owner)], horse);
    }
  }
  for (int place = 0; place < players_; ++place) {
    sample_sheet(view, place, state.sheets[seat_at(place)]);
  }
  state.choices = choices_of(state);
  return state;
}

}  // namespace playout::longshot
