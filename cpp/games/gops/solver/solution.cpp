#include "games/gops/solver/solution.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/error.hpp"

namespace playout::gops::solver {
namespace {

double share_of(double wins_less_losses) {
  return std::clamp((1 + wins_less_losses) / 2, 0.0, 1.0);
}

}  // namespace

Advice Solution::advise(const Position& position) const {
  const Problem& problem = plan->problem;
  const bool to_win = problem.objective == Objective::kWin;
  if (position.cards() == 0) return {to_win ? share_of(position.lead) : 0};
  validate(position, problem.rules);
  if (position.cards() > problem.cards_left()) {
    throw InputError("this solution is of an endgame of " + std::to_string(problem.cards_left()) +
                     " cards, and the position has " + std::to_string(position.cards()));
  }
  Advice advice = on_hot_path([&](auto path) { return solve_round(path, *this, position); });
  // An even position is worth exactly nothing, whatever the rounding.
  const bool even = position.mine == position.theirs && (!to_win || position.lead == 0);
  if (even) advice.value = 0;
  if (!to_win) return advice;
  advice.value = share_of(advice.value);
  for (double& value : advice.bid_values) value = share_of(value);
  return advice;
}

ReadValues reader_of(std::vector<Values> layers) {
  return [layers = std::move(layers)](int cards, std::uint64_t first, std::span<double> into) {
    const double* value = layers[cards].get() + first;
    for (double& copy : into) copy = *value++;
  };
}

Solution solve_in_memory(const std::shared_ptr<const Plan>& plan, int threads, Progress& progress) {
  std::vector<Values> layers;
  Values last;
  for (int cards = 0; cards < plan->problem.cards_left(); ++cards) {
    last = solve_layer(*plan, cards, last, threads, progress);
    layers.push_back(last);
  }
  return {plan, reader_of(std::move(layers))};
}

}  // namespace playout::gops::solver
