// A state as a dict in the terms of the table. docs/gops.md lists the keys and their defaults.
#include <algorithm>
#include <optional>
#include <string>

#include "games/gops/rules/rules.hpp"

namespace playout::gops {
namespace {

int worth(Cards cards) {
  int total = 0;
  for (const int index : Members(cards)) total += index + 1;
  return total;
}

// Reads the cards played in earlier rounds, where 0 is one that is not remembered.
Cards read_past(const Reader& list, int cards, ByCard<std::int32_t>& past) {
  Cards played = 0;
  int round = 0;
  for (const Reader& item : list.items(0, cards)) {
    const int card = past[round++] = item.integer(0, cards);
    if (card == 0) continue;
    list.require(!has(played, card - 1), "lists " + std::to_string(card) + " twice");
    played |= bit(card - 1);
  }
  return played;
}

void require_rounds(const Reader& list, int rounds) {
  if (list.given()) list.items(rounds, rounds);
}

Cards read_unplayed(const Reader& list, int cards, Cards played) {
  if (!list.given()) return first_bits(cards) & ~played;
  const Cards unplayed = list.set(1, cards);
  list.require((unplayed & played) == 0, "has a card that was already played");
  return unplayed;
}

void read_hands(const Game& game, const Reader& position, State& state) {
  const int cards = game.settings().cards;
  const auto hands = position["hands"].items(game.players(), game.players());
  const auto past_bids = position["past_bids"].items(game.players(), game.players());
  const auto bids = position["bids"].items(game.players(), game.players());
  for (int seat = 0; seat < game.players(); ++seat) {
    const Cards played = read_past(past_bids[seat], cards, state.past_bids[seat]);
    const Cards hand = state.hands[seat] = read_unplayed(hands[seat], cards, played);
    hands[seat].require(count_of(hand) == count_of(state.hands[0]),
                        "must have as many cards as the first hand");
    state.round = cards - count_of(hand);
    require_rounds(past_bids[seat], state.round);
    const int bid = state.bids[seat] = bids[seat].integer(0, cards, 0);
    bids[seat].require(bid == 0 || has(hand, bid - 1), "must be a card of that hand");
    if (bid == 0 && hand != 0) state.to_bid |= bit(seat);
  }
  position["bids"].require(state.to_bid != 0 || state.round == cards, "must leave a seat to bid");
}

void read_prizes(const Game& game, const Reader& position, State& state, Chance& chance) {
  const int cards = game.settings().cards;
  const int left = game.rounds_left(state);
  Cards turned = read_past(position["past_prizes"], cards, state.past_prizes);
  require_rounds(position["past_prizes"], state.round);
  state.prize = position["prize"].integer(left > 0 ? 1 : 0, left > 0 ? cards : 0, 0);
  if (state.prize != 0) {
    position["prize"].require(!has(turned, state.prize - 1), "was already played");
    turned |= bit(state.prize - 1);
  }
  state.prizes_left = read_unplayed(position["prizes_left"], cards, turned);
  const int face_down = left - (state.prize != 0);
  position["prizes_left"].require(
      count_of(state.prizes_left) == face_down,
      "must list " + std::to_string(face_down) + " cards, to go with hands of this size");
  if (left > 0 && state.prize == 0) {
    const auto to_bid = state.to_bid;
    game.turn_prize(state, chance);
    state.to_bid = to_bid;
  }
}

// What the past rounds of this deal come to.
struct History {
  ByPlayer<int> points{};
  int pot = 0;
};

// None unless every past prize and bid is remembered.
std::optional<History> history_of(const Game& game, const State& state) {
  History history;
  for (int round = 0; round < state.round; ++round) {
    ByPlayer<std::uint8_t> bids{};
    for (int seat = 0; seat < game.players(); ++seat) {
      bids[seat] = state.past_bids[seat][round];
      if (bids[seat] == 0 || state.past_prizes[round] == 0) return std::nullopt;
    }
    history.pot += state.past_prizes[round];
    const int winner = game.round_winner(bids);
    if (winner != kNobody) history.points[winner] += history.pot;
    if (winner != kNobody || game.settings().ties == Ties::kDiscard) history.pot = 0;
  }
  history.pot = game.rounds_left(state) > 0 ? history.pot + state.prize : 0;
  return history;
}

// A number that the history decides need not be given, and must agree if it is.
int derived(const Reader& key, int number) {
  key.require(key.integer(0, INT32_MAX, number) == number,
              "must be " + std::to_string(number) + " by the history, or be left out");
  return number;
}

void read_pot(const Game& game, const Reader& position, const std::optional<History>& history,
              State& state) {
  const bool carries = game.settings().ties == Ties::kCarry && game.rounds_left(state) > 0;
  const Cards turned = first_bits(game.settings().cards) & ~state.prizes_left;
  state.pot = history ? derived(position["pot"], history->pot)
                      : position["pot"].integer(state.prize, carries ? worth(turned) : state.prize,
                                                state.prize);
}

// Where two keys say the same thing, either will do. This is the one that has a seat's points.
Reader points_key(const Game& game, const Reader& position, const State& state, int seat) {
  const auto of_seat = [&](std::string_view key) {
    return position[key].items(game.players(), game.players())[seat];
  };
  const bool is_total = game.settings().series == Series::kPoints && state.deal == 0;
  return of_seat(is_total && !of_seat("deal_scores").given() ? "scores" : "deal_scores");
}

void read_scores(const Game& game, const Reader& position, const std::optional<History>& history,
                 State& state) {
  const Settings& settings = game.settings();
  const int deck = worth(first_bits(settings.cards));
  const bool by_points = settings.series == Series::kPoints;
  state.deal = position["deal"].integer(0, settings.deals + settings.extra_deals - 1, 0);
  int points_left = deck - worth(state.prizes_left) - state.pot;
  int deals_left = state.deal + (state.to_bid == 0);
  const auto scores = position["scores"].items(game.players(), game.players());
  const auto deals_won = position["deals_won"].items(game.players(), game.players());
  for (int seat = 0; seat < game.players(); ++seat) {
    const Reader key = points_key(game, position, state, seat);
    const int points =
        history ? derived(key, history->points[seat]) : key.integer(0, points_left, 0);
    const bool has_won = history && state.to_bid == 0 && Game::sole_best(history->points) == seat;
    const bool one_count = !by_points && !deals_won[seat].given();
    const int wins = (one_count ? scores : deals_won)[seat].integer(has_won, deals_left, has_won);
    state.deal_scores[seat] = points;
    state.deals_won[seat] = wins;
    state.scores[seat] = by_points
                             ? scores[seat].integer(points, points + (deck * state.deal), points)
                             : scores[seat].integer(wins, wins, wins);
    points_left -= points;
    deals_left -= wins;
  }
  position["hands"].require(state.to_bid != 0 || !game.another_deal_follows(state),
                            "are empty, but the series is not over: give the next deal");
}

}  // namespace

Value::Map Game::write(const State& state) const {
  Value::List hands;
  Value::List past_bids;
  for (int seat = 0; seat < players(); ++seat) {
    hands.emplace_back(list_of_set(state.hands[seat], 1));
    past_bids.emplace_back(list_of(state.past_bids[seat], state.round));
  }
  return {
      {"hands", hands},
      {"prize", state.prize},
      {"pot", state.pot},
      {"prizes_left", list_of_set(state.prizes_left, 1)},
      {"bids", list_of(state.bids, players())},
      {"scores", list_of(state.scores, players())},
      {"past_prizes", list_of(state.past_prizes, state.round)},
      {"past_bids", past_bids},
      {"deal", state.deal},
      {"deal_scores", list_of(state.deal_scores, players())},
      {"deals_won", list_of(state.deals_won, players())},
  };
}

State Game::read(const Reader& position, Chance& chance) const {
  position.allow_keys({"hands", "prize", "pot", "prizes_left", "bids", "scores", "past_prizes",
                       "past_bids", "deal", "deal_scores", "deals_won", "from_history"});
  State state;
  read_hands(*this, position, state);
  read_prizes(*this, position, state, chance);
  std::optional<History> history;
  if (position["from_history"].flag(false)) {
    history = history_of(*this, state);
    position["from_history"].require(
        history.has_value(), "needs past_prizes and past_bids for every earlier round, with no 0");
  }
  read_pot(*this, position, history, state);
  read_scores(*this, position, history, state);
  return state;
}

std::string Game::doubt(const Reader& position, const State& state) const {
  const std::optional<History> history = history_of(*this, state);
  if (!history) return "";
  bool is_contradicted = !position["pot"].given() && state.pot != history->pot;
  std::string assumed;
  std::string earned;
  for (int seat = 0; seat < players(); ++seat) {
    is_contradicted |= !points_key(*this, position, state, seat).given() &&
                       state.deal_scores[seat] != history->points[seat];
    assumed += (seat > 0 ? " to " : "") + std::to_string(state.deal_scores[seat]);
    earned += (seat > 0 ? " to " : "") + std::to_string(history->points[seat]);
  }
  if (!is_contradicted) return "";
  return "the position is read with the scores " + assumed + " and a pot of " +
         std::to_string(state.pot) + ", but its history makes them " + earned + " and " +
         std::to_string(history->pot) +
         "; add from_history = true to derive them, or give the scores and the pot";
}

}  // namespace playout::gops
