// A network's pass from a description to its worth.
#pragma once

#include <array>

#include "core/cpu_path.hpp"
#include "learn/description.hpp"
#include "learn/network.hpp"

namespace playout {

// The steps of a pass, which training takes too.
namespace layers {

// One strip of a part's units, before the relu.
void embed(const Network& network, std::span<const Input> inputs, int strip, Strip& units);
// Adds what the positive ones of those units bring to the hidden layer.
void mix(const Network& network, Role role, int strip, const Strip& units, Strip& brought);
// Applies the leaky relu to `hidden`.
Worth read_out(const Network& network, Strip& hidden, const Guess& guess);

}  // namespace layers

// The positions of one decision differ in few parts, so it works only on those that have changed
// since the last pass. That has no bearing on the result.
class Forward {
 public:
  explicit Forward(const Network& network) : network_(network) {}

  Description& next_description() { return descriptions_[next_]; }
  Worth run();  // on the caller's processor path
  template <int Number>
  Worth run(OnPath<Number> path);

 private:
  const Network& network_;
  std::array<Description, 2> descriptions_;
  int next_ = 0;
  std::array<Strip, Description::kMostParts> brought_;
};

}  // namespace playout
