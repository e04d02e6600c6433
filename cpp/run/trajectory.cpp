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

void Trajectory::add_to_last(const Advice& opinions) {
  Step& step = steps.back();
  WeightedMean lead;
  WeightedMean win_share;
  WeightedMean rating;
  double preferences = 0;
  for (const Opinion& one : opinions) preferences += one.preference.value_or(0);
  for (const Opinion& one : opinions) {
    const double weight =
        preferences > 0 ? one.preference.value_or(0) / preferences : one.probability;
    if (weight > 0) {
      policy.push_back({static_cast<std::int16_t>(one.action), static_cast<float>(weight)});
      ++step.policy_size;
    }
    if (one.probability <= 0) continue;
    if (one.lead) lead.add(one.lead->average.mean, one.probability);
    if (one.win_share) win_share.add(one.win_share->average.mean, one.probability);
    if (one.rating) rating.add(*one.rating, one.probability);
  }
  step.lead = lead.mean();
  step.win_share = win_share.mean();
  step.rating = rating.mean();
}

}  // namespace playout
