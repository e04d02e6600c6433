// One matrix game without lanes, so the same type on every processor path.
#pragma once

#include "core/cpu_path.hpp"
#include "games/gops/solver/problem.hpp"

namespace playout::gops::solver {

// The row player maximises.
struct PlainMatrix {
  int rows = 0;
  int columns = 0;
  ByCard<ByCard<double>> payoff{};

  // The answer.
  ByCard<double> row_mix{};
  ByCard<double> column_mix{};
};

// Sets the mixes, up to scale, slowly and without rounding.
void solve_exactly(PlainMatrix& game);

// Sets the mixes by the solver's whole method, in one of its lanes.
template <int Number>
void solve_in_a_lane(OnPath<Number> path, PlainMatrix& game);

}  // namespace playout::gops::solver
