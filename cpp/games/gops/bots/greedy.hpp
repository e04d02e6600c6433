#pragma once

#include <algorithm>
#include <string_view>

#include "core/advice.hpp"
#include "games/gops/kernels/kernels.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

class Greedy {
 public:
  static constexpr std::string_view kName = "greedy";
  static constexpr std::string_view kSummary =
      "ranks the pot among the prizes left, and bids its card of that rank or one as good";
  static constexpr int kVersion = 1;
  static constexpr PolicyId kPolicy = kGreedyPolicy;

  static Options options() { return {}; }
  Greedy(const Game& /*game*/, const Reader& /*options*/) {}

  Action operator()(const View& view, Actions legal, Rng& /*rng*/) const {
    unsigned hand = 0;
    for (const Action bid : legal) hand |= bit(bid);
    return choose(hand, cards_of(view.hands[1]) | cards_of(view.hands[2]),
                  cards_of(view.prizes_left), view.pot);
  }

  static Action move_in(const State& state, int seat, Rng& /*rng*/, Advice* opinions) {
    const auto hand = [&](int steps) { return state.hands[seat_after(seat, steps, kMaxPlayers)]; };
    return forced(choose(hand(0), hand(1) | hand(2), state.prizes_left, state.pot), opinions);
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    return just((*this)(view, legal, rng), legal);
  }

 private:
  static Action choose(unsigned hand, unsigned rival_cards, unsigned prizes, int pot) {
    const int smaller_prizes = count_of(prizes & first_bits(std::clamp(pot - 1, 0, kMaxCards)));
    const Action bid = nth_of_16(hand, std::min(smaller_prizes, count_of(hand) - 1));
    // All cards above the nearest rival card fare alike, so the lowest of them will do.
    const unsigned matched = rival_cards & first_bits(bid + 1);
    if (has(matched, bid)) return bid;
    return lowest(matched == 0 ? hand : hand & ~first_bits(highest(matched) + 1));
  }
};

}  // namespace playout::gops
