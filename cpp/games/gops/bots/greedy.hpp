#pragma once

#include <algorithm>
#include <string_view>

#include "core/advice.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

class Greedy {
 public:
  static constexpr std::string_view kName = "greedy";
  static constexpr std::string_view kSummary =
      "ranks the pot among the prizes left, and bids its card of that rank or one as good";
  static constexpr int kVersion = 1;

  static Options options() { return {}; }
  Greedy(const Game& /*game*/, const Reader& /*options*/) {}

  Action operator()(const View& view, Actions legal, Rng& /*rng*/) const {
    unsigned hand = 0;
    for (const Action bid : legal) hand |= bit(bid);
    int smaller_prizes = 0;
    unsigned rival_cards = 0;
    for (int index = 0; index < kMaxCards; ++index) {
      smaller_prizes += view.prizes_left[index] * (card_of(index) < view.pot);
      rival_cards |= (view.hands[1][index] | view.hands[2][index]) << index;
    }
    const Action bid = nth_of_16(hand, std::min(smaller_prizes, count_of(hand) - 1));
    // All cards above the nearest rival card fare alike, so the lowest of them will do.
    const unsigned matched = rival_cards & first_bits(bid + 1);
    if (has(matched, bid)) return bid;
    return lowest(matched == 0 ? hand : hand & ~first_bits(highest(matched) + 1));
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    return just((*this)(view, legal, rng), legal);
  }
};

}  // namespace playout::gops
