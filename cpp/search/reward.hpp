// What the end of a game is worth to a search, from 0 to 1.
#pragma once

#include <cmath>

#include "search/evaluator.hpp"

namespace playout {

class Reward {
 public:
  // `spread` is the standard deviation of the leads that can still come about.
  explicit Reward(float spread = 0) : scale_(1 + (kSpreads * spread)) {}

  // A win alone is one bit, and a lead says much more about the move that led to it.
  float operator()(const Estimate& estimate) const {
    return (kWinPart / kWholeWin * estimate.share) +
           ((1 - kWinPart) * (0.5F + of_points(static_cast<float>(estimate.lead))));
  }

  // From -1/2 to 1/2: each further point counts for less.
  float of_points(float points) const {
    return 0.5F * points / std::sqrt((points * points) + (scale_ * scale_));
  }

 private:
  static constexpr float kWinPart = 0.1F;
  static constexpr float kSpreads = 2;

  float scale_;
};

}  // namespace playout
