// The root of a search. It works in sweeps: every candidate is tried in the same world, so that
// luck cancels when they are compared. docs/bots.md gives the reasons.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "bots/explorer.hpp"
#include "core/game.hpp"

namespace playout {

// Optional, for simultaneous moves: a guess at a seat's action from how it has played so far.
template <class G>
concept ReadsHabits = requires(const G game, const typename G::State state, int seat, Rng rng) {
  { game.habitual_action(state, seat, rng) } -> std::same_as<Action>;
};

struct SearchSettings {
  int iterations = 0;
  double adapt = 0;  // how often a rival is expected to follow its habits
};

template <Game G>
class Search {
  using View = typename G::View;

 public:
  Search(const G& game, const View& view, Actions legal, SearchSettings settings, Rng& rng)
      : game_(game),
        view_(view),
        legal_(legal),
        rng_(rng),
        adapt_(settings.adapt),
        pilots_(std::min(settings.iterations / 8, kMostPilots)),
        budget_(settings.iterations - pilots_),
        tree_(settings.iterations),
        explorer_(game, Reward(game.players(), measure_spread()), tree_) {}

  Action run() {
    const World<G> world = new_world();
    const Seats seats = game_.to_act(world.state);
    return count_of(seats) > 1 ? match_regrets(world, seats) : halve(world);
  }

 private:
  static constexpr int kMostPilots = 24;
  static constexpr float kCandidates = 0.5F;  // times the square root of the budget
  static constexpr float kLeastShare = 0.3F;  // of the likeliest action's probability

  World<G> new_world() { return {game_, view_, rng_}; }
  int budget_left() const { return budget_ - explorer_.iterations(); }

  // A few plain playouts tell what a point is worth here, whatever the game and its stage.
  float measure_spread() {
    double sum = 0;
    double squares = 0;
    for (int pilot = 0; pilot < pilots_; ++pilot) {
      const double margin = margin_of(play_out(game_, new_world()), view_.seat, game_.players());
      sum += margin;
      squares += margin * margin;
    }
    if (pilots_ < 2) return 0;
    return std::sqrt(std::max(0.0, squares - (sum * sum / pilots_)) / (pilots_ - 1));
  }

  // For a seat that moves alone: sequential halving. Each stage gets an equal part of the budget,
  // and drops the worse half of the candidates.
  Action halve(const World<G>& first) {
    const int most = Guided<G> ? static_cast<int>(kCandidates * std::sqrt(budget_)) : budget_ / 2;
    std::vector<Edge> candidates =
        explorer_.shortlist(first.state, view_.seat, legal_, std::max(2, most), first.moves);
    const auto merit = [](const Edge& edge) {
      return (edge.value * static_cast<float>(edge.visits)) + (edge.weight * kTrustInGuide);
    };
    while (candidates.size() > 1) {
      const int stages = std::bit_width(candidates.size() - 1);
      const int until = explorer_.iterations() + (budget_left() / stages);
      do {
        const World<G> world = new_world();
        for (Edge& edge : candidates) {
          edge.record(explorer_.try_action(world, view_.seat, edge.action));
        }
      } while (explorer_.iterations() < until);
      // A stable sort, by insertion: with libstdc++ 12, std::stable_sort draws a warning.
      for (auto next = candidates.begin(); next != candidates.end(); ++next) {
        const auto place =
            std::ranges::upper_bound(candidates.begin(), next, merit(*next), std::greater(), merit);
        std::rotate(place, next, next + 1);
      }
      candidates.resize((candidates.size() + 1) / 2);
    }
    return candidates.front().action;
  }

  // For seats that move at once: they take turns to sweep their actions against the others'
  // mixtures. The average of a seat's mixtures tends to an equilibrium; later ones count for more.
  Action match_regrets(const World<G>& first, Seats seats) {
    Node& root = *tree_.find(information_key(game_, first.state, view_.seat));
    explorer_.expand(root, first, view_.seat, legal_, true);
    std::vector<Edge> average(tree_.edges(root).begin(), tree_.edges(root).end());
    for (int round = 1; budget_left() > 0; ++round) {
      for (const int seat : Members(seats)) {
        const World<G> world = new_world();
        const Node* node = seat == view_.seat ? &root : explorer_.visit(world, seat, true, 0);
        if (node != nullptr) sweep(world, *node, seat);
      }
      const Mixture mixture(tree_.edges(root), 0);
      for (int index = 0; Edge& edge : average) {
        edge.weight += static_cast<float>(round) * mixture.probability(index++);
      }
    }
    // What is played only rarely is mostly noise.
    const float least = kLeastShare * std::ranges::max(average, {}, &Edge::weight).weight;
    for (Edge& edge : average) edge.weight = edge.weight < least ? 0 : edge.weight;
    return average[Mixture(average, 0).draw(rng_)].action;
  }

  void sweep(World<G> world, const Node& node, int seat) {
    for (const int other : Members(game_.to_act(world.state) & ~bit(seat))) {
      const bool by_habit = seat == view_.seat && rng_.random() < adapt_;
      game_.apply(world.state, other, expected_action(world, other, by_habit), world.chance);
    }
    std::array<float, Tree::kWidest> rewards;
    for (unsigned index = 0; index < node.edges; ++index) {
      rewards[index] = explorer_.try_action(world, seat, tree_.edges(node)[index].action);
    }
    Mixture(tree_.edges(node), 0).regret([&](int index) { return rewards[index]; });
  }

  // Only our own sweeps meet habits. In theirs, rivals learn to punish us for counting on them.
  Action expected_action(World<G>& world, int seat, [[maybe_unused]] bool by_habit) {
    if constexpr (ReadsHabits<G>) {
      if (by_habit) return game_.habitual_action(world.state, seat, world.moves);
    }
    const Node* node = explorer_.visit(world, seat, true, 0);
    if (node == nullptr) return random_action(game_, world.state, seat, world.moves);
    const Edges edges = tree_.edges(*node);
    return edges[Mixture(edges, 0).draw(world.moves)].action;
  }

  const G& game_;
  const View& view_;
  Actions legal_;
  Rng& rng_;
  double adapt_;
  int pilots_;
  int budget_;
  Tree tree_;
  Explorer<G> explorer_;
};

}  // namespace playout
