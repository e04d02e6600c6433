#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/advice.hpp"
#include "games/longshot/bots/heuristic.hpp"

namespace playout::longshot {

class Greedy {
 public:
  static constexpr std::string_view kName = "greedy";
  static constexpr std::string_view kSummary = "takes what is worth most, by the horses' chances";
  static constexpr int kVersion = 1;

  static Options options() { return {}; }
  Greedy(const Game& game, const Reader& /*options*/) : game_(game), heuristic_(game) {}

  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    return choose(game_.sample(view, rng), legal, opinions);
  }

  Action move_in(const State& state, int seat, Rng& rng, Advice* opinions) const {
    if (opinions == nullptr) return heuristic_.rollout_action(state, seat, rng);
    ActionList legal;
    Game::legal(state, seat, legal);
    return choose(state, legal, opinions);
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    std::vector<float> ratings(legal.size());
    heuristic_.rate(game_.sample(view, rng), view.seat, legal, ratings);
    Advice advice;
    add_the_rest(advice, legal);
    advice = by_rating(advice, ratings);
    advice.front().probability = 1;
    return advice;
  }

 private:
  Action choose(const State& state, Actions legal, Advice* opinions) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    std::array<float, kActions> space;
    const std::span<float> ratings(space.data(), legal.size());
    heuristic_.rate(state, state.turn, legal, ratings);
    const auto best = std::ranges::max_element(ratings);
    const Action move = legal[best - ratings.begin()];
    if (opinions != nullptr) {
      opinions->push_back({.action = move, .probability = 1, .rating = *best});
    }
    return move;
  }

  const Game& game_;
  Heuristic heuristic_;
};

}  // namespace playout::longshot
