// What an estimate is worth to a search, from 0 to 1.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "search/evaluator.hpp"

namespace playout {

class Reward {
 public:
  using BySeat = std::array<float, kMaxSeats>;

  // For rollouts. `spread` is the standard deviation of the leads that can still come about.
  explicit Reward(float spread = 0) : scale_(1 + (kSpreads * spread)) {}
  // For a value function. Only its differences are trusted, so each seat's values are taken from
  // that seat's `typical` one.
  Reward(float spread, const BySeat& typical)
      : scale_(1 + (kSpreads * spread)), typical_(typical), is_for_values_(true) {}

  // A value function may return any finite number, and its square must be finite too.
  static float bounded(double lead) { return static_cast<float>(std::clamp(lead, -1e9, 1e9)); }

  float operator()(const Estimate& estimate, int seat) const {
    if (is_for_values_) return of_value(estimate, seat);
    // A win alone is one bit, and a lead says much more about the move that led to it.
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
  static constexpr float kEnds = 0.1F;  // of the range, at each end, is kept for finished games

  float of_value(const Estimate& estimate, int seat) const {
    const float lead = bounded(estimate.lead);
    if (!estimate.is_final) return 0.5F + ((1 - (2 * kEnds)) * of_points(lead - typical_[seat]));
    return ((1 - kEnds) / kWholeWin * estimate.share) + (kEnds * (0.5F + of_points(lead)));
  }

  float scale_;
  BySeat typical_{};
  bool is_for_values_ = false;
};

}  // namespace playout
