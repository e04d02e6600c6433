// Long Shot's rules of thumb, for `greedy` and for searches.
#pragma once

#include <array>
#include <span>

#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {

// The stable in the form that they compute with.
struct CardValues {
  explicit CardValues(const Stable& stable);

  std::array<ByHorse<float>, kPlaces + 1> odds;  // by place, and then for an also-ran
  ByHorse<float> prices;
  ByHorse<float> early_worth;  // of the abilities
};

class Heuristic {
 public:
  static constexpr int kSearchIterations = 2000;

  explicit Heuristic(const Game& game) : game_(game), cards_(game.stable()) {}

  void rate(const State& state, int seat, Actions legal, std::span<float> ratings) const;
  Action rollout_action(const State& state, int seat, Rng& rng) const;

 private:
  const Game& game_;
  CardValues cards_;
};

}  // namespace playout::longshot
