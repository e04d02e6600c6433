// What a user's bot says of its move, for the record.
#pragma once

#include <optional>
#include <span>

#include "core/advice.hpp"

namespace playout {

// `given` has a weight for each of the legal actions, or else for each action id. Writes those of
// the legal ones, as `to_weights` does, or returns false.
bool weights_among(Actions legal, int action_count, std::span<const double> given,
                   std::span<float> weights);

struct Choice {
  Action action;
  std::span<const double> policy;  // as for `weights_among`, or empty
  std::optional<double> value;

  // Nothing, unless the weights are such as a prior may give, and the value is finite.
  std::optional<Advice> opinions(Actions legal, int action_count) const;
};

}  // namespace playout
