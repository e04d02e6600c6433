// One decision in a search tree, and the two ways to choose there. Neither needs a logarithm,
// whose last digit differs between machines.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "core/game.hpp"

namespace playout {

struct Edge {
  Action action = 0;
  int visits = 0;
  float value = 0;   // the mean reward
  float weight = 0;  // in turn: the guide's handicap, 0 or less; at once: the regret, 0 or more

  void record(float reward) { value += (reward - value) / static_cast<float>(++visits); }
};

using Edges = std::span<Edge>;

inline constexpr float kTrustInGuide = 30;  // a rating counts for as much as this many playouts

// For a seat that moves alone: the highest upper confidence bound.
inline int most_promising(Edges edges, int visits) {
  constexpr float kExploration = 0.25F;
  const float doubt = kExploration * std::sqrt(std::sqrt(static_cast<float>(visits)));
  int best = 0;
  float best_bound = -kTrustInGuide;
  for (int index = 0; const Edge& edge : edges) {
    if (edge.visits == 0) return index;
    const auto tries = static_cast<float>(edge.visits);
    const float bound = edge.value + (doubt / std::sqrt(tries)) +
                        (edge.weight * kTrustInGuide / (kTrustInGuide + tries));
    if (bound > best_bound) {
      best = index;
      best_bound = bound;
    }
    ++index;
  }
  return best;
}

// For seats that move at once: regret matching+. An action is played in proportion to how much
// better it would have done so far.
class Mixture {
 public:
  // `exploration` is the part of the probability that is spread evenly.
  Mixture(Edges edges, float exploration) : edges_(edges) {
    float total = 0;
    for (const Edge& edge : edges) total += edge.weight;
    const bool has_regrets = total > kLeastRegret;
    per_regret_ = has_regrets ? (1 - exploration) / total : 0;
    floor_ = (has_regrets ? exploration : 1) / static_cast<float>(edges.size());
  }

  float probability(int index) const { return floor_ + (per_regret_ * edges_[index].weight); }

  // One draw, as in a random move, so that the playouts of a sweep stay in step.
  int draw(Rng& rng) const {
    float rest = static_cast<float>(rng.bits() >> 8) * 0x1p-24F;
    int passed = 0;
    for (int index = 0; index + 1 < size(); ++index) {
      rest -= probability(index);
      passed += rest >= 0;
    }
    return passed;
  }

  // Learns from `reward_of(index)`, which estimates what each action would have brought.
  void regret(const auto& reward_of) {
    float expected = 0;
    for (int index = 0; index < size(); ++index) expected += probability(index) * reward_of(index);
    for (int index = 0; index < size(); ++index) {
      edges_[index].weight = std::max(0.0F, edges_[index].weight + reward_of(index) - expected);
    }
  }

 private:
  static constexpr float kLeastRegret = 1e-9F;

  int size() const { return static_cast<int>(edges_.size()); }

  Edges edges_;
  float per_regret_;
  float floor_;
};

}  // namespace playout
