// A few estimates of the root itself tell a search what a point is worth, whatever the game and
// its stage.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "search/reward.hpp"

namespace playout {

class Pilots {
 public:
  Pilots(int iterations, int seat) : count_(std::min(iterations / 8, kMost)), seat_(seat) {}

  int count() const { return count_; }
  int left() const { return count_ - done_; }

  template <Game G>
  void add(const Leaf<G>& leaf) {
    for (const int seat : Members(leaf.seats)) {
      sums_[seat] += Reward::bounded(leaf.estimates[seat].lead);
    }
    const double lead = Reward::bounded(leaf.estimates[seat_].lead);
    squares_ += lead * lead;
    ++done_;
  }

  float spread() const {
    if (count_ < 2) return 0;
    const double deviations = squares_ - (sums_[seat_] * sums_[seat_] / count_);
    return std::sqrt(std::max(0.0, deviations) / (count_ - 1));
  }

  Reward::BySeat means() const {
    Reward::BySeat means{};
    for (int seat = 0; seat < kMaxSeats; ++seat) means[seat] = sums_[seat] / std::max(count_, 1);
    return means;
  }

 private:
  static constexpr int kMost = 24;

  int count_;
  int seat_;
  int done_ = 0;
  std::array<double, kMaxSeats> sums_{};
  double squares_ = 0;
};

}  // namespace playout
