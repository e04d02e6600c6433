#include "games/gops/solver/induction.hpp"

namespace playout::gops::solver {

Values solve_layer(const Plan& plan, int cards, const Values& next, int threads,
                   Progress& progress) {
  return on_hot_path(
      [&](auto path) { return solve_layer(path, plan, cards, next, threads, progress); });
}

}  // namespace playout::gops::solver
