#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/game.hpp"
#include "search/flat_monte_carlo.hpp"

namespace playout {

template <Game G>
class FlatBot {
 public:
  static constexpr std::string_view kName = "flat";
  static constexpr std::string_view kSummary = "takes the action that wins most random playouts";
  static constexpr int kVersion = 1;
  static constexpr int kMostPlayouts = 1'000'000;

  static Options options() {
    return {integer_option("playouts", 100, 1, kMostPlayouts, "games played after each action")};
  }

  FlatBot(const G& game, const Reader& options)
      : game_(game), playouts_(options["playouts"].integer(1, kMostPlayouts)) {}

  Action operator()(const typename G::View& view, Actions legal, Rng& rng) const {
    if (legal.size() == 1) return legal.front();
    std::vector<std::int64_t> shares(legal.size());
    add_playouts(game_, view, legal, playouts_, rng, shares);
    // Among equals, any: always the first could stall a game that is already won or lost.
    const std::int64_t most = std::ranges::max(shares);
    ActionList best;
    for (std::size_t index = 0; index < legal.size(); ++index) {
      if (shares[index] == most) best.push_back(legal[index]);
    }
    return best[static_cast<int>(rng.below(best.size()))];
  }

 private:
  const G& game_;
  int playouts_;
};

}  // namespace playout
