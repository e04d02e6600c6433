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
    const float best = std::ranges::max(ratings);
    const auto ties = std::ranges::count(ratings, best);
    for (std::size_t index = 0; opinions != nullptr && index < legal.size(); ++index) {
      if (ratings[index] != best) continue;
      opinions->push_back(
          {.action = legal[index], .probability = 1 / static_cast<double>(ties), .rating = best});
    }
    auto rank = rng.below(ties);
    std::size_t index = 0;
    while (ratings[index] != best || rank-- > 0) ++index;
    return legal[index];
  }

  Advice advise(const View& view, Actions legal, Rng& /*rng*/) const {
    std::vector<float> ratings(legal.size());
    heuristic_.rate(game_.public_state(view), view.seat, legal, ratings);
    return by_rating(any_of_the_best(legal, ratings), ratings);
  }

 private:
  const Game& game_;
  Heuristic heuristic_;
};

}  // namespace playout::copenhagen
