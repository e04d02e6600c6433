// What GOPS tells a search. It rates no actions: random rollouts did as well as any tried.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/advice.hpp"
#include "core/hooks.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

class Heuristic {
 public:
  static constexpr int kSearchIterations = 20'000;

  explicit Heuristic(const Game& game) : game_(game) {}

  // The order of past rounds is left out, so that all ways to a position share what is learnt
  // there.
  std::uint64_t information_key(const State& state, int seat) const {
    std::uint64_t cards = state.prizes_left;
    std::uint64_t counts = (((state.deal << 8) | state.pot) << 2) | seat;
    std::uint64_t leads = 0;
    for (int other = 0; other < game_.players(); ++other) {
      const auto lead_in_deal = state.deal_scores[other] - state.deal_scores[0];
      cards = (cards << 16) | state.hands[other];
      counts = (counts << 8) | static_cast<std::uint8_t>(lead_in_deal);
      leads = (leads << 16) | static_cast<std::uint16_t>(state.scores[other] - state.scores[0]);
    }
    return mix(mix(cards) + (counts * kDrawStep) + (leads * kDecisionStep));
  }

  // Goes as far over or under the prize as the seat did in one of this deal's past rounds.
  Action habitual_action(const State& state, int seat, Rng& rng) const {
    if (state.round == 0) return game_.random_action(state, seat, rng);
    const auto round = rng.below(state.round);
    const int card = state.prize + state.past_bids[seat][round] - state.past_prizes[round];
    const unsigned hand = state.hands[seat];
    const unsigned enough = hand & ~first_bits(bid_of(std::max(card, 1)));
    return enough != 0 ? lowest(enough) : highest(hand);
  }

  // endings.cpp
  Advice exact_advice(const View& view, Actions legal, const ShareOf<Game>& share_of) const;

 private:
  const Game& game_;
};

}  // namespace playout::gops
