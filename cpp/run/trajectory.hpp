// The moves of one game, with what each bot thought. docs/data.md says what the figures mean.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/advice.hpp"

namespace playout {

struct Trajectory {
  // A figure that the bot cannot tell is NaN.
  struct Step {
    float lead;
    float win_share;
    float rating;
    std::int16_t action;
    std::int16_t policy_size;  // its entries in `policy`
    std::int8_t seat;
    bool explored;
  };
  struct Weight {
    std::int16_t action;
    float probability;
  };
  static_assert(kMaxActions <= INT16_MAX);

  std::vector<Step> steps;
  std::vector<Weight> policy;

  // Each figure is the mean over the moves that the bot might have played.
  void add(int seat, Action action, bool explored, const Advice& opinions) {
    constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();
    steps.push_back({kUnknown, kUnknown, kUnknown, static_cast<std::int16_t>(action), 0,
                     static_cast<std::int8_t>(seat), explored});
    if (!opinions.empty()) add_to_last(opinions);
  }
  void clear() {
    steps.clear();
    policy.clear();
  }

 private:
  void add_to_last(const Advice& opinions);
};

}  // namespace playout
