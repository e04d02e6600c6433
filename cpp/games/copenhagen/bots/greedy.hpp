#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/advice.hpp"
#include "games/copenhagen/bots/heuristic.hpp"

namespace playout::copenhagen {

class Greedy {
 public:
  static constexpr std::string_view kName = "greedy";
  static constexpr std::string_view kSummary =
      "collects sets of cards and builds compactly, for windows, lines and coats of arms";
  static constexpr int kVersion = 1;

  static Options options() { return {}; }
  Greedy(const Game& game, const Reader& /*options*/) : game_(game), heuristic_(game) {}

  // The action that is rated best; among equals, any.
  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    std::array<float, kMaxActions> space;
    const std::span<float> ratings(space.data(), legal.size());
    heuristic_.rate(game_.public_state(view), view.seat, legal, ratings);
    const float rating = std::ranges::max(ratings);
    ActionList best;
    for (std::size_t index = 0; index < legal.size(); ++index) {
      if (ratings[index] == rating) best.push_back(legal[index]);
    }
    return any_of(best, rating, rng, opinions);
  }

  Action move_in(const State& state, int /*seat*/, Rng& rng, Advice* opinions) const {
    ActionList best;
    const float rating = heuristic_.list_best(state, best);
    return any_of(best, rating, rng, opinions);
  }

  Advice advise(const View& view, Actions legal, Rng& /*rng*/) const {
    std::vector<float> ratings(legal.size());
    heuristic_.rate(game_.public_state(view), view.seat, legal, ratings);
    return by_rating(any_of_the_best(legal, ratings), ratings);
  }

 private:
  static Action any_of(Actions best, float rating, Rng& rng, Advice* opinions) {
    if (opinions != nullptr) {
      const double probability = 1 / static_cast<double>(best.size());
      for (const Action action : best)
        opinions->push_back({.action = action, .probability = probability, .rating = rating});
    }
    return best[rng.below(best.size())];
  }

  const Game& game_;
  Heuristic heuristic_;
};

}  // namespace playout::copenhagen
