// Backward induction: the values of one layer from those of the layer after it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/cpu_path.hpp"
#include "games/gops/solver/plan.hpp"

namespace playout::gops::solver {

// A layer's values, for the first hand: the margin to come, or wins less losses.
using Values = std::shared_ptr<const double>;

// Copies values of the layer with this many cards, from the place `first` on. Throws InputError
// if they can no longer be had.
using ReadValues = std::function<void(int cards, std::uint64_t first, std::span<double> into)>;

// The matrix games solved so far, of Plan::matrix_games().
using Progress = std::atomic<std::uint64_t>;

// `next` is the layer with one card less, and is not read for the layer with none.
Values solve_layer(const Plan& plan, int cards, const Values& next, int threads,
                   Progress& progress);

template <int Number>
Values solve_layer(OnPath<Number> path, const Plan& plan, int cards, const Values& next,
                   int threads, Progress& progress);

}  // namespace playout::gops::solver
