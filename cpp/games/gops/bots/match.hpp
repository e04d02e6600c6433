#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "core/advice.hpp"
#include "games/gops/kernels/kernels.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

class Match {
 public:
  static constexpr std::string_view kName = "match";
  static constexpr std::string_view kSummary = "bids the value of the prize just turned";
  static constexpr int kVersion = 1;
  static constexpr PolicyId kPolicy = kMatchPolicy;

  static Options options() { return {}; }
  Match(const Game& /*game*/, const Reader& /*options*/) {}

  Action operator()(const View& view, Actions legal, Rng& /*rng*/) const {
    // Asked for advice in another bot's game, it may find the matching card gone.
    return std::ranges::min(legal, {},
                            [&](Action bid) { return std::abs(card_of(bid) - view.prize); });
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    return just((*this)(view, legal, rng), legal);
  }
};

}  // namespace playout::gops
