#include "learn/learner.hpp"

#include <string>
#include <utility>

#include "core/error.hpp"

namespace playout {

void Learner::check(const Network& network) const {
  const auto require = [](bool fits, const std::string& what, int given, int wanted) {
    if (fits) return;
    throw InputError("the model has " + std::to_string(given) + " " + what + ", but the game has " +
                     std::to_string(wanted));
  };
  const int inputs = network.inputs();
  require(inputs == facts().inputs || inputs == facts().older_inputs, "inputs", inputs,
          facts().inputs);
  require(!network.has_policy() || network.policy().inputs == facts().policy.inputs,
          "inputs for its policy", network.policy().inputs, facts().policy.inputs);
}

ModelValue::ModelValue(const Learner& learner, const Network& network,
                       std::shared_ptr<FeatureWriter> writer)
    : writer_(writer ? std::move(writer) : learner.writer()), forward_(network) {
  constexpr float kForPoints = 10;  // then merits spread about as widely as shares do
  is_model = true;
  aim = network.aim();
  is_zero_sum = learner.facts().averages_seats && !aim.responds;
  point_worth = learner.facts().point_worth * (aim.for_points ? kForPoints : 1);
}

void ModelValue::estimate(const void* state, int seat, Answer& answer) {
  Worth worth = of_seat(state, seat);
  if (is_zero_sum) worth = worth.averaged_with(of_seat(state, 1 - seat));  // with less optimism
  answer = {worth.lead, worth.share};
}

Described ModelValue::describe(const void* state, int seat) {
  writer_->describe(state, seat, forward_.next_description());
  return forward_.next_description();
}

Worth ModelValue::of_seat(const void* state, int seat) {
  writer_->describe(state, seat, forward_.next_description());
  return forward_.run();
}

ModelPrior::ModelPrior(const Learner& learner, const Network& network,
                       std::shared_ptr<FeatureWriter> writer)
    : network_(network), writer_(writer ? std::move(writer) : learner.writer()) {
  may_rule_out = false;
}

void ModelPrior::weigh(const void* state, int seat, Actions legal, std::span<float> weights) {
  constexpr float kScreenedOut = 1e-7F;  // as little as the policy itself ever gives
  ActionList kept;
  writer_->screen(state, legal, kept);
  const DescribedMoves described = describe(state, seat, kept);
  on_wide_path(
      [&](auto path) { weigh_moves(path, network_, described, weights.first(kept.size())); });
  for (int place = std::ssize(legal) - 1, last = kept.size() - 1; place > last; --place) {
    const bool is_kept = last >= 0 && kept[last] == legal[place];
    weights[place] = is_kept ? weights[last] : kScreenedOut;
    last -= is_kept;
  }
}

DescribedMoves ModelPrior::describe(const void* state, int seat, Actions moves) {
  writer_->describe_moves(state, seat, moves, description_);
  return description_;
}

}  // namespace playout
