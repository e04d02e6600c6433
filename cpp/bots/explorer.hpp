// One iteration of a search: down the tree, on to the end of the game, and back with the result.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "bots/evaluate.hpp"
#include "bots/reward.hpp"
#include "bots/tree.hpp"
#include "core/game.hpp"
#include "core/interrupt.hpp"

namespace playout {

// A guess at all that a seat does not know: the hidden cards, and the luck to come.
template <Game G>
struct World {
  World(const G& game, const typename G::View& view, Rng& rng)
      : chance{rng.new_key()},
        moves(chance.key, seat_origin(0, view.seat)),
        state(game.sample(view, moves)) {}

  Chance chance;
  Rng moves;
  typename G::State state;
};

template <Game G>
Outcome play_out(const G& game, World<G> world) {
  if constexpr (Guided<G>) {
    while (const Seats seats = game.to_act(world.state)) {
      const int seat = lowest(seats);
      const Action action = game.guided_action(world.state, seat, world.moves);
      game.apply(world.state, seat, action, world.chance);
    }
  } else {
    play_randomly(game, world.state, world.chance, world.moves);
  }
  return game.outcome(world.state);
}

// Equal for states that `seat` cannot tell apart.
template <Game G>
std::uint64_t information_key(const G& game, const typename G::State& state, int seat) {
  if constexpr (requires { game.information_key(state, seat); }) {
    return game.information_key(state, seat);
  } else {
    typename G::View view;
    write_view(game, state, seat, view);
    std::array<std::uint64_t, (sizeof view + 7) / 8> words{};
    std::memcpy(words.data(), &view, sizeof view);
    std::uint64_t key = 0;
    for (std::uint64_t salt = 0; const std::uint64_t word : words) {
      key += mix(word + (salt += kDrawStep));
    }
    return key;
  }
}

template <Game G>
class Explorer {
  using State = typename G::State;

 public:
  Explorer(const G& game, Reward reward, Tree& tree) : game_(game), reward_(reward), tree_(tree) {}

  int iterations() const { return iterations_; }

  // Up to `most` of the actions: the guide's favourites, best first, or else any.
  std::vector<Edge> shortlist(const State& state, int seat, Actions legal, int most,
                              Rng rng) const {
    std::vector<Edge> edges(legal.size());
    for (std::size_t index = 0; index < legal.size(); ++index) edges[index].action = legal[index];
    const int kept = std::min(most, static_cast<int>(legal.size()));
    if constexpr (Guided<G>) {
      std::vector<float> ratings(legal.size());
      game_.rate(state, seat, legal, ratings);
      for (int index = 0; Edge& edge : edges) edge.weight = ratings[index++];
      std::ranges::partial_sort(edges, edges.begin() + kept, [](const Edge& a, const Edge& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.action < b.action;
      });
      const float best = edges.front().weight;
      for (Edge& edge : Edges(edges).first(kept)) {
        edge.weight = reward_.of_points(std::max(edge.weight - best, kWorstRating));
      }
    } else if (kept < std::ssize(edges)) {
      for (int index = 0; index < kept; ++index) {
        std::swap(edges[index], edges[index + rng.below(edges.size() - index)]);
      }
    }
    edges.resize(kept);
    return edges;
  }

  // Gives a node its edges, for a seat that moves alone or `at_once` with others.
  void expand(Node& node, const World<G>& world, int seat, Actions legal, bool at_once) {
    const int most = Guided<G> && !at_once ? kWidestGuided : Tree::kWidest;
    std::vector<Edge> edges = shortlist(world.state, seat, legal, most, world.moves);
    if (at_once) {
      for (Edge& edge : edges) edge = {.action = edge.action, .value = 0.5F};
    }
    tree_.expand(node, edges);
  }

  // The seat's node, if it has had `patience` visits and there is room for it.
  Node* visit(const World<G>& world, int seat, bool at_once, int patience) {
    Node* node = tree_.find(information_key(game_, world.state, seat));
    if (node == nullptr || ++node->visits <= patience) return nullptr;
    if (node->edges == 0) {
      if (!tree_.can_expand()) return nullptr;
      ActionList legal;
      game_.legal(world.state, seat, legal);
      expand(*node, world, seat, legal, at_once);
    }
    return node;
  }

  // The reward of one game in which `seat` takes `action`.
  float try_action(World<G> world, int seat, Action action) {
    if (++iterations_ % kIterationsPerCheckpoint == 0) checkpoint();
    game_.apply(world.state, seat, action, world.chance);
    Path path;
    descend(world, path);
    const Outcome outcome = play_out(game_, world);
    Seats learners = bit(seat);
    for (const Step& step : path) learners |= bit(step.seat);
    std::array<float, kMaxSeats> rewards{};
    for (const int learner : Members(learners)) rewards[learner] = reward_(outcome, learner);
    for (const Step& step : path) learn(step, rewards[step.seat]);
    return rewards[seat];
  }

 private:
  static constexpr int kIterationsPerCheckpoint = 32;
  static constexpr int kDeepest = 64;  // a game may come back to the same position
  // Visits before a node is expanded. A few tries can neither beat a guide nor find a mixture.
  static constexpr int kPatience = 32;
  static constexpr int kPatienceAlone = Guided<G> ? kPatience : 4;
  static constexpr int kWidestGuided = 16;
  static constexpr float kWorstRating = -1e6F;  // keeps its square finite
  static constexpr float kExploration = 0.15F;

  struct Step {
    const Node* node;
    int edge;
    int seat;
    float probability;  // 0 for a seat that moved alone
  };
  using Path = SmallList<Step, kDeepest>;

  void descend(World<G>& world, Path& path) {
    Seats together = 0;  // those who have yet to make their part of a simultaneous move
    while (const Seats seats = game_.to_act(world.state)) {
      if (count_of(seats) > 1) together = seats;
      const int seat = lowest(seats);
      const bool at_once = has(together, seat);
      together &= ~bit(seat);
      if (path.size() == kDeepest) return;
      const Node* node = visit(world, seat, at_once, at_once ? kPatience : kPatienceAlone);
      if (node == nullptr) return;
      const Step step = at_once ? mix_at(*node, seat, world.moves) : pick_at(*node, seat);
      path.push_back(step);
      game_.apply(world.state, seat, tree_.edges(*node)[step.edge].action, world.chance);
    }
  }

  Step mix_at(const Node& node, int seat, Rng& rng) {
    const Mixture mixture(tree_.edges(node), kExploration);
    const int edge = mixture.draw(rng);
    return {&node, edge, seat, mixture.probability(edge)};
  }

  Step pick_at(const Node& node, int seat) {
    Edges edges = tree_.edges(node);
    if constexpr (Guided<G>) {
      // Progressive widening: the more visits, the further down the guide's list.
      const auto width = static_cast<std::size_t>(std::sqrt(node.visits / float{kPatience}));
      edges = edges.first(std::min(width, edges.size()));
    }
    return {&node, most_promising(edges, node.visits), seat, 0};
  }

  void learn(const Step& step, float reward) {
    const Edges edges = tree_.edges(*step.node);
    if (step.probability > 0) {
      // The means stand in for the actions not taken; weighting the surprise removes their bias.
      const float surprise = (reward - edges[step.edge].value) / step.probability;
      Mixture(edges, 0).regret(
          [&](int index) { return edges[index].value + (index == step.edge ? surprise : 0); });
    }
    edges[step.edge].record(reward);
  }

  const G& game_;
  Reward reward_;
  Tree& tree_;
  int iterations_ = 0;
};

}  // namespace playout
