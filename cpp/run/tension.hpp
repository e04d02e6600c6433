// Who a model thinks will win at each stage of a finished game, and whether they did.
#pragma once

#include <array>

#include "run/census.hpp"
#include "run/guides.hpp"

namespace playout {

// For one thread. The engine and the model must outlive it.
class FavouriteCounter {
 public:
  FavouriteCounter(const Engine& engine, const Model& judge);

  // A game is shown again step by step. Seats that move at once make one step.
  void begin_game(int steps, const Outcome& outcome);
  void before_step(const void* state);
  // Returns how far behind the winner has come from, as a merit.
  std::int64_t end_game(Census& census) const;

 private:
  int players_;
  ModelValue value_;
  Outcome outcome_;
  int steps_ = 0;
  int step_ = 0;
  int stage_ = 0;
  std::array<int, Census::kStages> wins_{};
  float deficit_ = 0;
};

}  // namespace playout
