// The way back from a view to a state.
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

// Each hand has a card for each round that is left, and so has the prize deck, with the open prize.
bool Game::adds_up(const View& view) const {
  const auto has_just = [&](const ByCard<std::uint8_t>& flags, int count) {
    return count_of(cards_of(flags)) == count && cards_of(flags) >> settings_.cards == 0;
  };
  const int left = settings_.cards - view.round;
  for (int place = 0; place < players(); ++place) {
    if (!has_just(view.hands[place], left)) return false;
  }
  return has_just(view.prizes_left, left - (view.prize != 0));
}

State Game::sample(const View& view, Rng& /*rng*/) const {
  State state;
  state.prize = view.prize;
  state.pot = view.pot;
  state.round = view.round;
  state.deal = view.deal;
  state.bids[view.seat] = view.bid;
  if (rounds_left(state) > 0) state.to_bid = first_bits(players());
  if (view.bid != 0) state.to_bid &= ~bit(view.seat);
  state.past_prizes = view.past_prizes;
  state.prizes_left = cards_of(view.prizes_left);
  for (int place = 0; place < players(); ++place) {
    const int owner = seat_after(view.seat, place, players());
    state.scores[owner] = view.scores[place];
    state.deal_scores[owner] = view.deal_scores[place];
    state.deals_won[owner] = view.deals_won[place];
    state.past_bids[owner] = view.past_bids[place];
    state.hands[owner] = cards_of(view.hands[place]);
  }
  return state;
}

}  // namespace playout::gops
