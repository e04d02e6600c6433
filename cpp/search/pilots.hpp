// A few games from the root itself tell a search what a point is worth, whatever the game and
// its stage.
#pragma once

#include <algorithm>
#include <cmath>

namespace playout {

class Pilots {
 public:
  explicit Pilots(int iterations) : count_(std::min(iterations / 8, kMost)) {}

  int count() const { return count_; }

  void add(double lead) {
    sum_ += lead;
    squares_ += lead * lead;
  }

  float spread() const {
    if (count_ < 2) return 0;
    return std::sqrt(std::max(0.0, squares_ - (sum_ * sum_ / count_)) / (count_ - 1));
  }

 private:
  static constexpr int kMost = 24;

  int count_;
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace playout
