// The root of a search. It works in sweeps: every candidate is tried in the same world, so that
// luck cancels when they are compared. docs/bots.md gives the reasons.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "bots/explorer.hpp"
#include "core/game.hpp"

namespace playout {

template <Game G>
class Search {
  using View = typename G::View;

 public:
  Search(const G& game, const View& view, Actions legal, int iterations, Rng& rng)
      : game_(game),
        view_(view),
        legal_(legal),
        rng_(rng),
        pilots_(std::min(iterations / 8, kMostPilots)),
        budget_(iterations - pilots_),
        explorer_(game, Reward(game.players(), measure_spread()), iterations) {}

  Action run() {
    const World<G> world = new_world();
    const Seats seats = game_.to_act(world.state);
    return count_of(seats) > 1 ? match_regrets(world, seats) : halve(world);
  }

 private:
  static constexpr int kMostPilots = 24;
  static constexpr float kCandidates = 0.5F;  // times the square root of the budget
  static constexpr float kTrustInGuide = 30;  // in sweeps
  static constexpr float kLeastShare = 0.15F;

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
      std::ranges::stable_sort(candidates, std::greater(), merit);
      candidates.resize((candidates.size() + 1) / 2);
    }
    return candidates.front().action;
  }

  // For seats that move at once: they take turns to sweep their actions against the others'
  // mixtures. The average of a seat's mixtures tends to an equilibrium; later ones count for more.
  Action match_regrets(const World<G>& first, Seats seats) {
    Tree& tree = explorer_.tree();
    Node& root = *tree.find(information_key(game_, first.state, view_.seat));
    explorer_.expand(root, first, view_.seat, legal_, true);
    std::vector<Edge> average(tree.edges(root).begin(), tree.edges(root).end());
    for (float round = 1; budget_left() > 0; ++round) {
      for (const int seat : Members(seats)) sweep(seat, seats);
      const Mixture mixture(tree.edges(root), 0);
      for (int index = 0; Edge& edge : average) edge.weight += round * mixture.probability(index++);
    }
    // What is played only rarely is mostly noise.
    const float least = kLeastShare * std::ranges::max(average, {}, &Edge::weight).weight;
    for (Edge& edge : average) edge.weight = edge.weight < least ? 0 : edge.weight;
    return average[Mixture(average, 0).draw(rng_)].action;
  }

  void sweep(int seat, Seats seats) {
    Tree& tree = explorer_.tree();
    World<G> world = new_world();
    const Node* node = explorer_.visit(world, seat, true, 0);
    if (node == nullptr) return;
    for (const int other : Members(seats & ~bit(seat))) {
      const Node* theirs = explorer_.visit(world, other, true, 0);
      const Action action =
          theirs == nullptr
              ? random_action(game_, world.state, other, world.moves)
              : tree.edges(*theirs)[Mixture(tree.edges(*theirs), 0).draw(world.moves)].action;
      game_.apply(world.state, other, action, world.chance);
    }
    std::array<float, Tree::kWidest> rewards;
    for (unsigned index = 0; index < node->edges; ++index) {
      rewards[index] = explorer_.try_action(world, seat, tree.edges(*node)[index].action);
    }
    Mixture(tree.edges(*node), 0).regret([&](int index) { return rewards[index]; });
  }

  const G& game_;
  const View& view_;
  Actions legal_;
  Rng& rng_;
  int pilots_;
  int budget_;
  Explorer<G> explorer_;
};

}  // namespace playout
