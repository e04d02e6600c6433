// From a state to a seat's view, and back. Only the other seats' pending bids are hidden.
#include <cstring>

#include "games/gops/rules.hpp"

namespace playout::gops {
namespace {

constexpr auto kFlagsOfByte = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (const int index : Members(byte)) table[byte][index] = 1;
  }
  return table;
}();

void write_flags(Cards cards, ByCard<std::uint8_t>& flags) {
  std::memcpy(flags.data(), kFlagsOfByte[cards & 0xff].data(), 8);
  std::memcpy(flags.data() + 8, kFlagsOfByte[cards >> 8].data(), kMaxCards - 8);
}

Cards cards_of(const ByCard<std::uint8_t>& flags) {
  Cards cards = 0;
  for (int index = 0; index < kMaxCards; ++index) cards |= flags[index] << index;
  return cards;
}

// Unrolled, because GCC's vector loop for 13 items goes through the stack, and stalls.
template <class From, class To>
void convert(const ByCard<From>& __restrict from, ByCard<To>& __restrict to) {
#pragma GCC unroll 13
  for (int round = 0; round < kMaxCards; ++round) to[round] = from[round];
}

}  // namespace

Fields Game::view_fields() {
  return {
      field("seat", &View::seat, one_hot(0, kMaxPlayers - 1)),
      field("players", &View::players, scaled(kMaxPlayers)),
      field("prize", &View::prize, one_hot(1, kMaxCards)),
      field("pot", &View::pot, squashed(kMaxCards)),
      field("round", &View::round, scaled(kMaxCards)),
      field("deal", &View::deal, squashed(5)),
      field("bid", &View::bid, scaled(kMaxCards)),
      field_by_player("scores", &View::scores, squashed(45)),
      field_by_player("deal_scores", &View::deal_scores, scaled(91)),
      field_by_player("deals_won", &View::deals_won, squashed(5)),
      field("past_prizes", &View::past_prizes, scaled(kMaxCards)),
      field_by_player("past_bids", &View::past_bids, scaled(kMaxCards)),
      field_by_player("hands", &View::hands),
      field("prizes_left", &View::prizes_left),
  };
}

void Game::observe(const State& state, int seat, View& view) const {
  view.prize = state.prize;
  view.pot = state.pot;
  view.round = state.round;
  view.deal = state.deal;
  view.bid = state.bids[seat];
  convert(state.past_prizes, view.past_prizes);
  write_flags(state.prizes_left, view.prizes_left);
  for (int place = 0; place < players(); ++place) {
    const int owner = seat_after(seat, place, players());
    view.scores[place] = state.scores[owner];
    view.deal_scores[place] = state.deal_scores[owner];
    view.deals_won[place] = state.deals_won[owner];
    convert(state.past_bids[owner], view.past_bids[place]);
    write_flags(state.hands[owner], view.hands[place]);
  }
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
  convert(view.past_prizes, state.past_prizes);
  state.prizes_left = cards_of(view.prizes_left);
  for (int place = 0; place < players(); ++place) {
    const int owner = seat_after(view.seat, place, players());
    state.scores[owner] = view.scores[place];
    state.deal_scores[owner] = view.deal_scores[place];
    state.deals_won[owner] = view.deals_won[place];
    convert(view.past_bids[place], state.past_bids[owner]);
    state.hands[owner] = cards_of(view.hands[place]);
  }
  return state;
}

}  // namespace playout::gops
