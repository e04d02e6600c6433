// Below the root: the way down the tree to a leaf, and the way back with the leaf's estimates.
// Each seat's nodes are its own information sets, as in multiple-observer information-set Monte
// Carlo tree search (Cowling, Powley and Whitehouse, 2012).
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "search/evaluator.hpp"
#include "search/favourites.hpp"
#include "search/information_key.hpp"
#include "search/reward.hpp"
#include "search/selection.hpp"
#include "search/tree.hpp"

namespace playout {

// The edges that led to a leaf.
struct TreePath {
  static constexpr int kDeepest = 64;  // a game may come back to the same position

  struct Step {
    const Node* node;
    int edge;
    int seat;
    float probability;        // 0 for a seat that moved alone
    bool is_certain = false;  // it has one outcome
  };

  SmallList<Step, kDeepest> steps;
  bool ends_the_game = false;
};

template <Game G>
class TreePolicy {
  using State = typename G::State;

 public:
  TreePolicy(const G& game, const Heuristic<G>& heuristic, int iterations)
      : game_(game), heuristic_(heuristic), tree_(iterations) {}

  // Before the tree is used.
  void set_reward(Reward reward) { reward_ = reward; }

  // Makes the seat's move in the leaf's world, and follows the tree from there as far as it goes.
  void select(Leaf<G>& leaf, int seat, Action action, TreePath& path) {
    leaf.world.apply(game_, seat, action);
    path.steps.clear();
    descend(leaf.world, path);
    path.ends_the_game = goes_deep() && game_.to_act(leaf.world.state) == 0;
    leaf.seats = bit(seat);
    for (const Step& step : path.steps) leaf.seats |= bit(step.seat);
  }

  // Each seat on the path learns from its own estimate. Returns the reward of `seat`.
  float back_up(const Leaf<G>& leaf, int seat, const TreePath& path) {
    assert(has(leaf.seats, seat));
    std::array<float, kMaxSeats> rewards{};
    for (const int one : Members(leaf.seats)) rewards[one] = reward_(leaf.estimates[one]);
    for (const Step& step : path.steps) learn(step, rewards[step.seat]);
    if (goes_deep()) prove(leaf, path);
    return rewards[seat];
  }

  // The `favourites`, as edges.
  std::vector<Edge> shortlist(const World<G>& world, int seat, Actions legal, int most) const {
    const std::vector<Rated> rated = favourites(heuristic_, world, seat, legal, most);
    std::vector<Edge> edges(rated.size());
    for (int index = 0; const auto [rating, action] : rated) {
      const float behind = std::max(rating - rated.front().rating, kWorstRating);
      edges[index++] = {.action = action, .prior = is_rated() ? reward_.of_points(behind) : 0};
    }
    return edges;
  }

  // The node of a seat that moves at once with others at the root, with these actions.
  const Node& add_root(const World<G>& world, int seat, Actions legal) {
    Node* node = tree_.find(information_key(game_, heuristic_, world.state, seat));
    assert(node != nullptr);
    expand(*node, world, seat, legal, true);
    return *node;
  }

  // The seat's node, if it has had `patience` visits and there is room for it.
  const Node* visit(const World<G>& world, int seat, bool at_once, int patience) {
    Node* node = tree_.find(information_key(game_, heuristic_, world.state, seat));
    if (node == nullptr || ++node->visits <= patience) return nullptr;
    if (node->edges == 0) {
      if (!tree_.can_expand()) return nullptr;
      ActionList legal;
      game_.legal(world.state, seat, legal);
      expand(*node, world, seat, legal, at_once);
    }
    return node;
  }

  bool is_rated() const { return has_ratings<G>(heuristic_); }

  // They move when a node is expanded.
  Edges edges(const Node& node) { return tree_.edges(node); }

 private:
  using Step = TreePath::Step;

  // Visits before a node is expanded. A few tries can neither beat ratings nor find a mixture.
  static constexpr int kPatience = 32;
  static constexpr int kPatienceUnrated = 4;  // of a seat that moves alone
  static constexpr int kPatienceDeep = 1;
  static constexpr float kExplorationDeep = 0.1F;
  static constexpr float kExplorationAlone = 0.25F;
  static constexpr int kWidestRated = 16;
  static constexpr float kWorstRating = -1e6F;  // keeps its square finite
  static constexpr float kExploration = 0.15F;

  // Where nothing is hidden, a game may well be decided by a few exact moves. The built-in games
  // are left out, since their searches are a yardstick.
  bool goes_deep() const {
    if constexpr (BuiltInGame<G>) return false;
    return !may_have_secrets(game_);
  }

  // Between two seats, wins and losses that need no luck are handed up the path (Winands, Bjornsson
  // and Saito, 2008). Later visits follow the proofs, and so bring back the true result.
  void prove(const Leaf<G>& leaf, const TreePath& path) {
    if (!path.ends_the_game || path.steps.empty() || game_.players() != 2) return;
    int seat = path.steps.end()[-1].seat;
    const float share = leaf.estimates[seat].share;
    int proof = (share == kWholeWin) - (share == 0);  // for `seat`, of the position after the step
    for (int place = path.steps.size() - 1; place >= 0 && proof != 0; --place) {
      const Step& step = path.steps[place];
      if (!step.is_certain) return;
      const Edges all = edges(*step.node);
      all[step.edge].proof = std::exchange(seat, step.seat) == step.seat ? proof : -proof;
      proof = std::ranges::max(all, {}, &Edge::proof).proof;
      if (proof < 0 && std::ssize(all) >= (is_rated() ? kWidestRated : Tree::kWidest))
        return;  // it has more moves
    }
  }

  // Gives a node its edges, for a seat that moves alone or `at_once` with others.
  [[gnu::noinline]] void expand(Node& node, const World<G>& world, int seat, Actions legal,
                                bool at_once) {
    const int most = is_rated() && !at_once ? kWidestRated : Tree::kWidest;
    std::vector<Edge> edges = shortlist(world, seat, legal, most);
    if (at_once) {
      for (Edge& edge : edges) edge = {.action = edge.action, .mean_reward = 0.5F};
    }
    tree_.expand(node, edges);
  }

  void descend(World<G>& world, TreePath& path) {
    Seats together = 0;  // those who have yet to make their part of a simultaneous move
    while (const Seats seats = game_.to_act(world.state)) {
      if (count_of(seats) > 1) together = seats;
      const int seat = lowest(seats);
      const bool at_once = has(together, seat);
      together &= ~bit(seat);
      if (path.steps.size() == TreePath::kDeepest) return;
      const int patience = at_once || is_rated() ? kPatience
                           : goes_deep()         ? kPatienceDeep
                                                 : kPatienceUnrated;
      const Node* node = visit(world, seat, at_once, patience);
      if (node == nullptr) return;
      Step step = at_once ? mix_at(*node, seat, world.stream.moves) : pick_at(*node, seat);
      const auto drawn = world.stream.chance.events;
      world.apply(game_, seat, edges(*node)[step.edge].action);
      step.is_certain = goes_deep() && !at_once && world.stream.chance.events == drawn;
      path.steps.push_back(step);
    }
  }

  Step mix_at(const Node& node, int seat, Rng& rng) {
    const RegretMixture mixture(edges(node), kExploration);
    const int edge = mixture.draw(rng);
    return {&node, edge, seat, mixture.probability(edge)};
  }

  Step pick_at(const Node& node, int seat) {
    Edges open = edges(node);
    if (is_rated()) {
      // Progressive widening (Chaslot et al., 2008): more visits reach further down the ratings.
      const auto width = static_cast<std::size_t>(std::sqrt(node.visits / float{kPatience}));
      const auto lost = goes_deep() ? std::ranges::count(open, -1, &Edge::proof) : 0;
      open = open.first(std::min(width + lost, open.size()));
    }
    const float exploration = goes_deep() ? kExplorationDeep : kExplorationAlone;
    return {&node, highest_bound(open, node.visits, exploration), seat, 0};
  }

  void learn(const Step& step, float reward) {
    const Edges all = edges(*step.node);
    Edge& taken = all[step.edge];
    if (step.probability > 0) {
      // The means stand in for the actions not taken; weighting the surprise removes their bias.
      // It is added in place, since a test for the edge in each loop would be mispredicted.
      const float mean = taken.mean_reward;
      taken.mean_reward += (reward - mean) / step.probability;
      update_regrets(all, [&](int index) { return all[index].mean_reward; });
      taken.mean_reward = mean;
    }
    taken.record(reward);
  }

  const G& game_;
  const Heuristic<G>& heuristic_;
  Reward reward_;
  Tree tree_;
};

}  // namespace playout
