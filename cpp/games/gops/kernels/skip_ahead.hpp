// The rest of a random two-player deal, played in registers. Searches spend most of their time
// here.
#pragma once

#include <array>
#include <cstdint>

#include "games/gops/kernels/kernels.hpp"

namespace playout::gops {

// Cards in ascending order, four bits each: taking one by its rank needs no table.
class CardRow {
 public:
  explicit CardRow(Cards cards) : row_(nibbles_of(cards)) {}

  int take(std::uint32_t rank) {
    const std::uint64_t from_rank = ~std::uint64_t{0} << (4 * rank);
    const int card = static_cast<int>((row_ >> (4 * rank)) & 0xf) + 1;
    row_ ^= (row_ ^ (row_ >> 4)) & from_rank;
    return card;
  }

 private:
  std::uint64_t row_;
};

inline bool Kernels::skip_ahead(const Game& game, State& state, Chance& chance, Rng& rng) {
  const Settings& settings = game.settings();
  if (game.players() != 2 || state.to_bid != first_bits(2) ||
      settings.prizes != Prizes::kShuffled) {
    return false;
  }
  CardRow first(state.hands[0]);
  CardRow second(state.hands[1]);
  CardRow prizes(state.prizes_left);
  Chance deck = chance;  // copies stay in registers
  Rng bidders = rng;
  const int carries = settings.ties == Ties::kCarry;
  int pot = state.pot;
  std::array<int, 2> won{};
  // One round, with `left` cards in each hand.
  const auto play_round = [&](int left) {
    const int bid = first.take(bidders.below(left));
    const int answer = second.take(bidders.below(left));
    won[0] += pot & -static_cast<int>(bid > answer);
    won[1] += pot & -static_cast<int>(bid < answer);
    if (left == 1) return;
    pot = (pot & -(carries & (bid == answer))) + prizes.take(deck.below(kPrizeDeck, left - 1));
  };
  // The last two stand apart, so that the compiler drops the draws that have only one outcome.
  for (int left = game.rounds_left(state); left > 2; --left) play_round(left);
  if (game.rounds_left(state) > 1) play_round(2);
  play_round(1);
  chance.events[kPrizeDeck] = deck.events[kPrizeDeck];
  rng = bidders;
  for (int seat = 0; seat < 2; ++seat) {
    state.deal_scores[seat] += won[seat];
    if (settings.series == Series::kPoints) state.scores[seat] += won[seat];
  }
  state.round = settings.cards;
  state.to_bid = 0;
  game.end_deal(state, chance);
  return true;
}

}  // namespace playout::gops
