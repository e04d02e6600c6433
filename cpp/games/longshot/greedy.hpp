#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "games/longshot/rules.hpp"

namespace playout::longshot {

class Greedy {
 public:
  static constexpr std::string_view kName = "greedy";
  static constexpr std::string_view kSummary = "takes what is worth most, by the horses' chances";
  static constexpr int kVersion = 1;

  static Options options() { return {}; }
  Greedy(const Game& game, const Reader& /*options*/) : game_(game) {}

  Action operator()(const View& view, Actions legal, Rng& rng) const {
    if (legal.size() == 1) return legal.front();
    std::array<float, kActions> space;
    const std::span<float> ratings(space.data(), legal.size());
    game_.rate(game_.sample(view, rng), view.seat, legal, ratings);
    return legal[std::ranges::max_element(ratings) - ratings.begin()];
  }

 private:
  Game game_;
};

}  // namespace playout::longshot
