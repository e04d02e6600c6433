// A solved problem: the value of every state, and from those the best play in any round.
#pragma once

#include <memory>
#include <vector>

#include "games/gops/solver/induction.hpp"

namespace playout::gops::solver {

struct Advice {
  double value = 0;             // the margin still to come, or the win share
  ByCard<double> policy{};      // the probability of each card
  ByCard<double> bid_values{};  // as `value`, for each card in hand against the rival's policy
};

struct Solution {
  // Throws InputError for a position that play cannot reach from the problem's start.
  Advice advise(const Position& position) const;

  std::shared_ptr<const Plan> plan;
  ReadValues read;
};

ReadValues reader_of(std::vector<Values> layers);

// The matrix game of a position that has been checked. Its value is in the units of the layers.
template <int Number>
Advice solve_round(OnPath<Number> path, const Solution& solution, const Position& position);

Solution solve_in_memory(const std::shared_ptr<const Plan>& plan, int threads, Progress& progress);

}  // namespace playout::gops::solver
