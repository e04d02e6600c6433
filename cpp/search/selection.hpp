// The two ways to choose among a node's edges. Neither needs a logarithm, whose last digit differs
// between machines.
#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <functional>
#include <span>

#include "search/tree.hpp"

namespace playout {

inline constexpr float kPriorVisits = 30;  // a rating counts for as much as this many rollouts

// For a seat that moves alone: an edge that is untried, or else the highest upper confidence bound,
//
//     mean + c N^(1/4) / sqrt(n) + prior k / (k + n)
//
// for N visits to the node and n to the edge. This is UCT (Kocsis and Szepesvari, 2006) with a
// polynomial bonus (Shah, Xie and Xu, 2020) and a progressive bias (Chaslot et al., 2008).
// A proof overrules it.
inline int highest_bound(Edges edges, int visits, float exploration) {
  assert(!edges.empty());
  const float bonus = exploration * std::sqrt(std::sqrt(static_cast<float>(visits)));
  int best = 0;
  float best_bound = -kPriorVisits;
  for (int index = 0; const Edge& edge : edges) {
    if (edge.visits == 0 || edge.proof > 0) return index;
    const auto tries = static_cast<float>(edge.visits);
    const float bound = edge.mean_reward + (bonus / std::sqrt(tries)) +
                        (edge.prior * kPriorVisits / (kPriorVisits + tries));
    if (bound > best_bound && edge.proof == 0) {
      best = index;
      best_bound = bound;
    }
    ++index;
  }
  return best;
}

// Probabilities in proportion to the items' weights, or equal ones if there is no weight.
template <class Item, auto WeightOf = std::identity{}>
class Mixture {
 public:
  // `exploration` is the part of the probability that is spread evenly.
  explicit Mixture(std::span<const Item> items, float exploration = 0) : items_(items) {
    assert(!items.empty());
    float total = 0;
    for (const Item& item : items) total += std::invoke(WeightOf, item);
    const bool has_weight = total > kLeastWeight;
    per_weight_ = has_weight ? (1 - exploration) / total : 0;
    floor_ = (has_weight ? exploration : 1) / static_cast<float>(items.size());
  }

  float probability(int index) const {
    return floor_ + (per_weight_ * std::invoke(WeightOf, items_[index]));
  }

  // One draw, as in a random move, so that the rollouts of a sweep stay in step.
  int draw(Rng& rng) const {
    float rest = static_cast<float>(rng.bits() >> 8) * 0x1p-24F;
    int passed = 0;
    for (int index = 0; index + 1 < static_cast<int>(items_.size()); ++index) {
      rest -= probability(index);
      passed += rest >= 0;
    }
    return passed;
  }

 private:
  static constexpr float kLeastWeight = 1e-9F;

  std::span<const Item> items_;
  float per_weight_;
  float floor_;
};

// For seats that move at once: regret matching+ (Tammelin, 2014). An action is played in proportion
// to how much better it would have done so far.
using RegretMixture = Mixture<Edge, &Edge::regret>;

// regret = max(0, regret + the action's reward - the mixture's reward), where `reward_of(index)`
// estimates what each action would have brought.
void update_regrets(Edges edges, const auto& reward_of) {
  const RegretMixture mixture(edges);
  const int size = static_cast<int>(edges.size());
  float expected = 0;
  for (int index = 0; index < size; ++index) {
    expected += mixture.probability(index) * reward_of(index);
  }
  for (int index = 0; index < size; ++index) {
    edges[index].regret = std::max(0.0F, edges[index].regret + reward_of(index) - expected);
  }
}

}  // namespace playout
