// The states of a problem, and where the value of each is kept.
#pragma once

#include <cstdint>
#include <vector>

#include "games/gops/solver/hands.hpp"
#include "games/gops/solver/problem.hpp"
#include "games/gops/solver/stakes.hpp"

namespace playout::gops::solver {

// The states between two rounds, before the prize is turned. Their values lie in one block for
// each pair of hands, in the order of `stakes`.
struct Layer {
  HandLayer hands;
  StakesList stakes;
  std::vector<std::uint64_t> block_starts;  // one more than there are hands
  std::uint64_t matrix_games = 0;           // that it takes to fill the layer

  std::uint64_t states() const { return block_starts.back(); }
};

// Layer k has k cards in each hand. The first round needs no layer: nothing leads to it.
struct Plan {
  explicit Plan(const Problem& problem);

  std::uint64_t states() const;
  std::uint64_t matrix_games() const;
  // A solve to a file holds only the layer that it fills and the one that it reads.
  std::uint64_t most_states_held() const;

  Problem problem;
  std::vector<Layer> layers;
};

}  // namespace playout::gops::solver
