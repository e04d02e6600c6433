#include "run/choice.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "guided/guides.hpp"

namespace playout {

bool weights_among(Actions legal, int action_count, std::span<const double> given,
                   std::span<float> weights) {
  if (given.size() == legal.size()) return guided::to_weights(given, weights);
  if (std::ssize(given) != action_count) return false;
  std::vector<double> own(legal.size());
  std::ranges::transform(legal, own.begin(), [&](Action action) { return given[action]; });
  return guided::to_weights(own, weights);
}

std::optional<Advice> Choice::opinions(Actions legal, int action_count) const {
  if ((value && !std::isfinite(static_cast<float>(*value))) || !contains(legal, action))
    return std::nullopt;
  Advice advice =
      policy.empty() && !value ? Advice() : just(action, policy.empty() ? Actions() : legal);
  if (value) advice.front().lead = Figure{Figure::Basis::kJudged, {.mean = *value}};
  if (policy.empty()) return advice;
  std::vector<float> weights(legal.size());
  if (!weights_among(legal, action_count, policy, weights)) return std::nullopt;
  for (Opinion& one : advice)
    one.preference = weights[std::ranges::lower_bound(legal, one.action) - legal.begin()];
  return advice;
}

}  // namespace playout
