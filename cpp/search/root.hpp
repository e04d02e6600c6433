// The root of a search works in sweeps: every candidate is tried in the same world, so that luck
// cancels when they are compared. docs/bots.md gives the reasons.
#pragma once

#include <vector>

#include "core/clock.hpp"
#include "search/tree_policy.hpp"

namespace playout {

struct ActionStatistics {
  Action action = kNoAction;
  int visits = 0;
  float mean_reward = 0;
  float probability = 0;  // with which the search would play it
  float behind = 0;       // its mean reward less the best one's, in the worlds that both have met

  bool operator==(const ActionStatistics&) const = default;
};

// What a search has found out.
struct RootStatistics {
  std::vector<ActionStatistics> actions;  // those that it considered, best first
  Action choice = kNoAction;              // drawn from their probabilities

  bool operator==(const RootStatistics&) const = default;
};

// Each action in one world.
template <Game G>
struct Sweep {
  World<G> world;
  int seat = 0;
  std::vector<Action> actions;
  std::vector<float> rewards;  // one for each try so far

  void assign(int mover, Edges edges) {
    seat = mover;
    actions.resize(edges.size());
    std::ranges::transform(edges, actions.begin(), &Edge::action);
    rewards.clear();
  }
};

// The decision that is being searched, and what the search has to work with.
template <Game G>
struct Root {
  const G& game;
  const Heuristic<G>& heuristic;
  const typename G::View& view;
  Actions legal;
  Rng& rng;
  TreePolicy<G> tree;
  int iterations_left;  // the last sweep may take it below 0
  int expected;         // of those at the start, before the deadline
  Deadline deadline;

  World<G> new_world() { return World<G>::sample(game, view, rng); }
};

// Decides which sweeps the budget goes to, and what follows from them.
template <Game G>
class RootPolicy {
 public:
  RootPolicy() = default;
  virtual ~RootPolicy() = default;
  RootPolicy(const RootPolicy&) = delete;
  RootPolicy& operator=(const RootPolicy&) = delete;

  // False once the budget is spent, and then `finish` is next.
  virtual bool begin_sweep(Sweep<G>& sweep) = 0;
  virtual void end_sweep(const Sweep<G>& sweep) = 0;
  virtual RootStatistics finish() = 0;
  // After `finish`: sweeps go on, and those of the searching seat have every action it considered.
  virtual void reopen(int sweeps) = 0;
};

}  // namespace playout
