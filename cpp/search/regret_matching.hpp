// The root of seats that move at once. They take turns to sweep their actions against the others'
// mixtures. With two seats the average of a seat's mixtures tends to an equilibrium; round t has
// the weight t, as in CFR+ (Tammelin, 2014).
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "search/root.hpp"

namespace playout {

template <Game G>
class RegretMatching final : public RootPolicy<G> {
 public:
  // `adapt` is how often a rival is expected to follow its habits.
  RegretMatching(Root<G>& root, const World<G>& first, double adapt)
      : root_(root),
        adapt_(adapt),
        seats_(root.game.to_act(first.state)),
        own_node_(root.tree.add_root(first, root.view.seat, root.legal)),
        weights_(own_node_.edges) {
    for (const Edge& edge : root.tree.edges(own_node_)) tried_.push_back({.action = edge.action});
  }

  bool begin_sweep(Sweep<G>& sweep) override {
    while (yet_to_sweep_ != 0 || next_round()) {
      const int seat = lowest(yet_to_sweep_);
      yet_to_sweep_ &= ~bit(seat);
      World<G>& world = sweep.world = root_.new_world();
      swept_ = seat == root_.view.seat ? &own_node_ : root_.tree.visit(world, seat, true, 0);
      if (swept_ == nullptr) continue;
      move_the_others(world, seat);
      sweep.assign(seat, root_.tree.edges(*swept_));
      return true;
    }
    return false;
  }

  void end_sweep(const Sweep<G>& sweep) override {
    update_regrets(root_.tree.edges(*swept_), [&](int index) { return sweep.rewards[index]; });
    if (sweep.seat != root_.view.seat) return;
    for (int index = 0; Edge& edge : tried_) edge.record(sweep.rewards[index++]);
  }

  RootStatistics finish() override {
    // What is played only rarely is mostly noise.
    const float least = kLeastShare * std::ranges::max(weights_);
    for (float& weight : weights_) weight = weight < least ? 0 : weight;
    const Mixture<float> average(weights_);
    RootStatistics statistics{{}, tried_[average.draw(root_.rng)].action};
    for (int index = 0; const Edge& edge : tried_) {
      statistics.actions.push_back(
          {edge.action, edge.visits, edge.mean_reward, average.probability(index++)});
    }
    std::ranges::sort(statistics.actions, {}, [](const ActionStatistics& one) {
      return std::tuple(-one.probability, -one.mean_reward, one.action);
    });
    return statistics;
  }

  // The rivals go on learning, so our actions meet their average mixtures and not their last.
  void reopen(int sweeps) override {
    root_.iterations_left = sweeps * count_of(seats_) * own_node_.edges;
  }

 private:
  static constexpr float kLeastShare = 0.3F;  // of the likeliest action's probability

  // Adds the round that is over to the average. False if the budget allows no other.
  bool next_round() {
    const RegretMixture mixture(root_.tree.edges(own_node_));
    for (int index = 0; float& weight : weights_) {
      weight += static_cast<float>(round_) * mixture.probability(index++);
    }
    if (root_.iterations_left <= 0 || (round_ > 0 && root_.deadline.has_passed())) return false;
    ++round_;
    yet_to_sweep_ = seats_;
    return true;
  }

  // Only our own sweeps meet habits. In theirs, rivals learn to punish us for counting on them.
  void move_the_others(World<G>& world, int seat) {
    for (const int other : Members(root_.game.to_act(world.state) & ~bit(seat))) {
      const bool by_habit = seat == root_.view.seat && root_.rng.random() < adapt_;
      world.apply(root_.game, other, expected_action(world, other, by_habit));
    }
  }

  Action expected_action(World<G>& world, int seat, [[maybe_unused]] bool by_habit) {
    Rng& rng = world.stream.moves;
    if constexpr (ReadsHabits<G>) {
      if (by_habit) return root_.heuristic.habitual_action(world.state, seat, rng);
    }
    const Node* node = root_.tree.visit(world, seat, true, 0);
    if (node == nullptr) return random_action(root_.game, world.state, seat, rng);
    const Edges edges = root_.tree.edges(*node);
    return edges[RegretMixture(edges).draw(rng)].action;
  }

  Root<G>& root_;
  double adapt_;
  Seats seats_;
  const Node& own_node_;
  std::vector<float> weights_;  // of each own action in the average mixture
  std::vector<Edge> tried_;     // the rewards of each own action, for the statistics
  int round_ = 0;
  Seats yet_to_sweep_ = 0;
  const Node* swept_ = nullptr;
};

}  // namespace playout
