// Small zero-sum matrix games, solved side by side in the lanes of the processor's vectors.
// Their layout differs between processor paths, so this is for hot files alone.
#pragma once

#include <array>
#include <span>

#include "games/gops/solver/problem.hpp"

namespace playout::gops::solver {

// No lane's arithmetic depends on another's, so the width changes no result.
#ifdef __AVX2__
inline constexpr int kLanes = 4;
#else
inline constexpr int kLanes = 2;
#endif
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

// No strategy of an answer can be beaten by more than this. Payoffs are at most about 100.
inline constexpr double kMostGap = 1e-9;

// One game in each lane, all of one shape. The row player maximises.
struct MatrixGames {
  int rows = 0;
  int columns = 0;
  ByCard<ByCard<Lanes>> payoff;

  // The answer. The row mix gets at least `lower`; the column mix concedes at most `upper`.
  ByCard<Lanes> row_mix;
  ByCard<Lanes> column_mix;
  Lanes lower;
  Lanes upper;

  Lanes value() const { return (lower + upper) * 0.5; }
};

// A pivot is one long chain of dependent steps, so several are kept in flight.
inline constexpr int kGroups = 3;
using MatrixBatch = std::array<MatrixGames, kGroups>;

// Answers up to kGroups of one shape. Each answer is checked by its duality gap, and one that fails
// is solved again by `solve_exactly`. Throws if that fails too, which takes a payoff that is not
// a number.
void solve(std::span<MatrixGames> groups);

}  // namespace playout::gops::solver
