#include "games/gops/solver/plan.hpp"

#include <algorithm>
#include <utility>

namespace playout::gops::solver {

Plan::Plan(const Problem& problem) : problem(problem) {
  validate(problem);
  const CardSet suit = first_bits(problem.rules.cards);
  const HandLayer start(problem.is_whole_game() ? Hands{suit, suit}
                                                : Hands{problem.start.mine, problem.start.theirs});
  StakesList rounds = first_rounds(problem);
  for (int cards = problem.cards_left() - 1; cards >= 0; --cards) {
    Layer layer{
        (layers.empty() ? start : layers.back().hands).next(), settle(rounds, problem), {0}};
    rounds = turn_prize(layer.stakes, problem.rules);
    for (const HandLayer::Entry& entry : layer.hands.entries()) {
      layer.block_starts.push_back(layer.states() + layer.stakes.count_within(entry.most_ties));
      layer.matrix_games += rounds.count_within(entry.most_ties);
    }
    layers.push_back(std::move(layer));
  }
  std::ranges::reverse(layers);
}

std::uint64_t Plan::states() const {
  std::uint64_t total = 0;
  for (const Layer& layer : layers) total += layer.states();
  return total;
}

std::uint64_t Plan::matrix_games() const {
  std::uint64_t total = 0;
  for (const Layer& layer : layers) total += layer.matrix_games;
  return total;
}

std::uint64_t Plan::most_states_held() const {
  std::uint64_t most = 0;
  std::uint64_t previous = 0;
  for (const Layer& layer : layers) {
    most = std::max(most, previous + layer.states());
    previous = layer.states();
  }
  return most;
}

}  // namespace playout::gops::solver
