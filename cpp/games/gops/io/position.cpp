// A state as a dict in the terms of the table. docs/gops.md lists the keys and their defaults.
#include <algorithm>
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

// What the past rounds of this deal come to, as far as they are remembered.
struct History {
  ByPlayer<int> points{};
  int carried = 0;  // from ties, into the present round
  bool is_blank = true;
  bool has_points = true;
  bool has_carried = true;
  bool ends_in_a_tie = false;
};

History history_of(const Game& game, const State& state) {
  const bool carries = game.settings().ties == Ties::kCarry;
  History history;
  for (int round = 0; round < state.round; ++round) {
    ByPlayer<int> bids{};
    for (int seat = 0; seat < game.players(); ++seat) bids[seat] = state.past_bids[seat][round];
    const auto known = std::ranges::count_if(bids, [](int bid) { return bid != 0; });
    const bool has_bids = known == game.players();
    const int prize = state.past_prizes[round];
    const int winner = has_bids ? game.round_winner(bids) : kNobody;
    const int pot = history.carried + prize;
    if (winner != kNobody) history.points[winner] += pot;
    history.is_blank &= known == 0 && prize == 0;
    history.has_points &= has_bids && prize != 0;
    history.ends_in_a_tie = carries && has_bids && winner == kNobody;
    history.carried = history.ends_in_a_tie ? pot : 0;
    history.has_carried = history.ends_in_a_tie ? history.has_carried && prize != 0 : has_bids;
  }
  return history;
}

// A key that is given counts, since stored states have them all, unless it must fit the history.
struct Derivation {
  History history;
  bool must_agree = false;

  int number(const Reader& key, int least, int most, int by_history) const {
    key.require(!must_agree || key.integer(0, INT32_MAX, by_history) == by_history,
                "must be " + std::to_string(by_history) + " by the history, or be left out");
    key.require(key.given() || by_history <= most,
                "is " + std::to_string(by_history) + " by the history, but the keys that are " +
                    "given leave only " + std::to_string(most) + " points");
    return key.integer(least, most, by_history);
  }
};

Derivation read_derivation(const Game& game, const Reader& position, const State& state) {
  const Reader key = position["from_history"];
  const Derivation derivation{key.flag(true) ? history_of(game, state) : History{},
                              key.flag(false)};
  key.require(!derivation.must_agree || derivation.history.has_points,
              "needs past_prizes and past_bids for every earlier round, with no 0");
  return derivation;
}

void read_pot(const Game& game, const Reader& key, const Derivation& derivation, State& state) {
  const History& history = derivation.history;
  const bool carries = game.settings().ties == Ties::kCarry && game.rounds_left(state) > 0;
  key.require(key.given() || !carries || !history.ends_in_a_tie || history.has_carried,
              "is missing, and the history does not show how much its last tie has left in it");
  const Cards turned = first_bits(game.settings().cards) & ~state.prizes_left;
  state.pot = derivation.number(key, state.prize, carries ? worth(turned) : state.prize,
                                state.prize + (carries ? history.carried : 0));
}

Reader of_seat(const Game& game, const Reader& list, int seat) {
  return list.items(game.players(), game.players())[seat];
}

void read_points(const Game& game, const Reader& position, const Derivation& derivation,
                 State& state) {
  const History& history = derivation.history;
  const bool is_total = game.settings().series == Series::kPoints && state.deal == 0;
  int left = worth(first_bits(game.settings().cards) & ~state.prizes_left) - state.pot;
  for (int seat = 0; seat < game.players(); ++seat) {
    // Where two keys say the same thing, either will do.
    const Reader own = of_seat(game, position["deal_scores"], seat);
    const Reader key = is_total && !own.given() ? of_seat(game, position["scores"], seat) : own;
    key.require(key.given() || history.has_points || history.is_blank,
                "is missing, and the history does not give it: that needs past_prizes and "
                "past_bids for every earlier round, with no 0");
    state.deal_scores[seat] = derivation.number(key, 0, left, history.points[seat]);
    left -= state.deal_scores[seat];
  }
}

void read_series(const Game& game, const Reader& position, const Derivation& derivation,
                 State& state) {
  const int deck = worth(first_bits(game.settings().cards));
  const bool by_points = game.settings().series == Series::kPoints;
  int deals_left = state.deal + (state.to_bid == 0);
  for (int seat = 0; seat < game.players(); ++seat) {
    const Reader score = of_seat(game, position["scores"], seat);
    const Reader deals_won = of_seat(game, position["deals_won"], seat);
    const Reader won = by_points || deals_won.given() ? deals_won : score;
    score.require(
        (by_points ? score : won).given() || state.deal == 0 || derivation.history.is_blank,
        "is missing, and the history does not give it: it has none of the earlier deals");
    const int points = state.deal_scores[seat];
    const bool has_won = state.to_bid == 0 && Game::sole_best(state.deal_scores) == seat;
    const int wins = won.integer(has_won && derivation.must_agree, deals_left, has_won);
    won.require(wins <= deals_left, "is missing, and the others have won every deal");
    state.deals_won[seat] = wins;
    state.scores[seat] = by_points ? score.integer(points, points + (deck * state.deal), points)
                                   : score.integer(wins, wins, wins);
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
  state.deal = position["deal"].integer(0, settings_.deals + settings_.extra_deals - 1, 0);
  const Derivation derivation = read_derivation(*this, position, state);
  read_pot(*this, position["pot"], derivation, state);
  read_points(*this, position, derivation, state);
  read_series(*this, position, derivation, state);
  return state;
}

}  // namespace playout::gops
