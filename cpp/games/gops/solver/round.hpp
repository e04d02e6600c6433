// One round of bidding as a matrix game, whose payoffs are looked up in the layer after it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "games/gops/solver/matrix_game.hpp"
#include "games/gops/solver/plan.hpp"

namespace playout::gops::solver {

// What a round's stakes bring to its matrix. Both constructors here throw InputError if the round
// leads to a state that `next` does not hold.
struct RoundStakes {
  RoundStakes(Stakes stakes, const Problem& problem, const Layer& next);

  // Where each result's stakes lie in a block: as they are, and then as the other seat sees them.
  std::array<std::uint32_t, 2 * kResults.size()> slots{};
  int points;  // the pot, or 0 when only the result of the game counts
};

// What a round's hands bring to its matrix: for each pair of bids, the block that they lead to.
class RoundHands {
 public:
  RoundHands(Hands hands, const Layer& next);

  const Bids& my_bids() const { return mine_; }
  // Throws unless `fill` may be given these stakes. A plan's own rounds always may.
  void check_holds(const RoundStakes& stakes) const;
  void fill(MatrixGames& games, const std::array<const RoundStakes*, kLanes>& stakes,
            const double* next_values) const;
  // The same round in every lane. `next_value` gives the value at a place in the next layer.
  void fill(MatrixGames& games, const RoundStakes& stakes,
            const std::function<double(std::uint64_t)>& next_value) const;

 private:
  struct Cell {
    std::uint64_t block_start;
    std::uint64_t block_end;
    double sign;  // -1 if the block is the other seat's
    int slot;     // of RoundStakes::slots
  };

  void fill_with(MatrixGames& games, Lanes pot, const auto& later_of) const;

  Bids mine_;
  Bids theirs_;
  ByCard<ByCard<Cell>> cells_;
};

}  // namespace playout::gops::solver
