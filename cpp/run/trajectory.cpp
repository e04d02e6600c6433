#include "run/trajectory.hpp"

#include <limits>

namespace playout {
namespace {

struct WeightedMean {
  double sum = 0;
  double weights = 0;

  void add(double value, double weight) {
    sum += value * weight;
    weights += weight;
  }
  float mean() const {
    return weights > 0 ? static_cast<float>(sum / weights)
                       : std::numeric_limits<float>::quiet_NaN();
  }
};

}  // namespace

void Trajectory::add(int seat, Action action, bool explored, const Advice& opinions) {
  WeightedMean lead;
  WeightedMean win_share;
  WeightedMean rating;
  std::int16_t policy_size = 0;
  for (const Opinion& one : opinions) {
    if (one.probability <= 0) continue;
    if (one.lead) lead.add(one.lead->average.mean, one.probability);
    if (one.win_share) win_share.add(one.win_share->average.mean, one.probability);
    if (one.rating) rating.add(*one.rating, one.probability);
    policy.push_back({static_cast<std::int16_t>(one.action), static_cast<float>(one.probability)});
    ++policy_size;
  }
  steps.push_back({lead.mean(), win_share.mean(), rating.mean(), static_cast<std::int16_t>(action),
                   policy_size, static_cast<std::int8_t>(seat), explored});
}

}  // namespace playout
