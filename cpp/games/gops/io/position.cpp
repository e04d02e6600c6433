// A state as a dict in the terms of the table. docs/gops.md lists the keys and their defaults.
#include <algorithm>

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
  const bool carries = game.settings().ties == Ties::kCarry && left > 0;
  const int most = carries ? worth(first_bits(cards) & ~state.prizes_left) : state.prize;
  state.pot = position["pot"].integer(state.prize, most, state.prize);
}

void read_scores(const Game& game, const Reader& position, State& state) {
  const Settings& settings = game.settings();
  const int deck = worth(first_bits(settings.cards));
  const bool by_points = settings.series == Series::kPoints;
  state.deal = position["deal"].integer(0, settings.deals + settings.extra_deals - 1, 0);
  int points_left = deck - worth(state.prizes_left) - state.pot;
  int deals_left = state.deal + (state.to_bid == 0);
  const auto scores = position["scores"].items(game.players(), game.players());
  const auto deal_scores = position["deal_scores"].items(game.players(), game.players());
  const auto deals_won = position["deals_won"].items(game.players(), game.players());
  for (int seat = 0; seat < game.players(); ++seat) {
    // Where two keys say the same thing, either will do.
    const bool one_total = by_points && state.deal == 0 && !deal_scores[seat].given();
    const int points = (one_total ? scores : deal_scores)[seat].integer(0, points_left, 0);
    const bool one_count = !by_points && !deals_won[seat].given();
    const int wins = (one_count ? scores : deals_won)[seat].integer(0, deals_left, 0);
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
                       "past_bids", "deal", "deal_scores", "deals_won"});
  State state;
  read_hands(*this, position, state);
  read_prizes(*this, position, state, chance);
  read_scores(*this, position, state);
  return state;
}

}  // namespace playout::gops
