// Backward induction: the values of one layer from those of the layer after it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "core/cpu_path.hpp"
#include "games/gops/solver/plan.hpp"

namespace playout::gops::solver {

// A layer's values, for the first hand: the margin to come, or wins less losses. The pointer keeps
// alive whatever holds them, be it an array or a mapped file.
using Values = std::shared_ptr<const double>;

// The matrix games solved so far, of Plan::matrix_games().
using Progress = std::atomic<std::uint64_t>;

// `next` is the layer with one card less, and is not read for the layer with none.
Values solve_layer(const Plan& plan, int cards, const Values& next, int threads,
                   Progress& progress);

template <int Number>
Values solve_layer(OnPath<Number> path, const Plan& plan, int cards, const Values& next,
                   int threads, Progress& progress);

}  // namespace playout::gops::solver
