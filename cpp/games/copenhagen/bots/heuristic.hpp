// Copenhagen's rules of thumb, for `greedy` and for searches.
#pragma once

#include <cstdint>
#include <span>

#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {

class Heuristic {
 public:
  static constexpr int kSearchIterations = 500;

  explicit Heuristic(const Game& game) : game_(game) {}

  void rate(const State& state, int seat, Actions legal, std::span<float> ratings) const;
  // Lists the legal actions that `rate` would put first in the mover's `public_state`, and returns
  // their rating.
  float list_best(const State& state, ActionList& best) const;
  Action rollout_action(const State& state, int seat, Rng& rng) const;
  std::uint64_t information_key(const State& state, int seat) const;

  // The takes, the builds of each tile, and the white tiles; every other action stands alone.
  static int family(Action action) {
    if (action < kFirstBuild) return -1;
    if (action >= kFirstWhite && action < kFirstGain) return -2;
    if (action >= kEndTurn) return action;
    const Placement tile = placement_of(action);
    return (tile.colour * kSizes) + tile.size;
  }

 private:
  const Game& game_;
};

}  // namespace playout::copenhagen
