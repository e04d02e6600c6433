// A network's pass from a description to its worth, or to the weights of some moves.
#pragma once

#include <array>
#include <span>

#include "core/cpu_path.hpp"
#include "guided/guides.hpp"
#include "learn/network.hpp"

namespace playout {

// The positions of one decision differ in few parts, so it works only on those that have changed
// since the last pass. That has no bearing on the result.
class Forward {
 public:
  explicit Forward(const Network& network) : network_(network) {}

  Description& next_description() { return descriptions_[next_]; }
  Worth run() {
    return on_wide_path([&](auto path) { return run(path); });
  }

 private:
  template <int Number>
  Worth run(OnPath<Number> path);

  const Network& network_;
  std::array<Description, 2> descriptions_;
  int next_ = 0;
  std::array<Strip, Description::kMostParts> brought_;
};

// The highest weight is 1, and none is 0.
template <int Number>
void weigh_moves(OnPath<Number> path, const Network& network, const DescribedMoves& described,
                 std::span<float> weights);

}  // namespace playout
