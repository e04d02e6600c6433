// What a network is told of GOPS: a part for the stakes, and one for the viewer's hand against each
// rival's. Only the order of the cards in the hands matters, so it is told nothing else of them.
#pragma once

#include "games/gops/rules/rules.hpp"
#include "learn/efforts.hpp"
#include "learn/move_description.hpp"

namespace playout::gops {

class Features {
 public:
  static constexpr int kVersion = 1;  // raised when an input changes its meaning
  static constexpr Efforts kEfforts{.width = kMaxCards,
                                    .positions = 12'000,
                                    .depth = 1,
                                    .pickiness = 2.5F,
                                    .worlds = 16,
                                    .table = 72,
                                    .training_width = 2 * kMaxCards};

  explicit Features(const Game& game) : game_(game) {}

  // As a share of the win.
  float point_worth() const { return game_.settings().series == Series::kWins ? 0.05F : 0.002F; }
  int describe(const State& state, int seat, Description& description) const;
  PolicyShape describe_moves(const State& state, int seat, Actions moves,
                             MoveDescription& description) const;

 private:
  const Game& game_;
};

}  // namespace playout::gops
