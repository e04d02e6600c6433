#include "run/guides.hpp"

#include <array>
#include <vector>

#include "run/choice.hpp"

namespace playout {
namespace {

using guided::PriorGuide;
using guided::RolloutGuide;
using guided::ValueGuide;

class OutsideValue final : public ValueGuide {
 public:
  explicit OutsideValue(Questions& questions) : questions_(questions) { is_outside = true; }

  void estimate(const void* state, int seat, Answer& answer) override {
    questions_.values.push_back({{state, seat}, &answer.lead});
  }

 private:
  Questions& questions_;
};

class OutsidePrior final : public PriorGuide {
 public:
  explicit OutsidePrior(Questions& questions) : questions_(questions) {}

  void weigh(const void* state, int seat, Actions legal, std::span<float> weights) override {
    questions_.priors.push_back({{state, seat}, legal, weights.data()});
  }

 private:
  Questions& questions_;
};

class OutsideRollout final : public RolloutGuide {
 public:
  explicit OutsideRollout(Questions& questions) : questions_(questions) {}

  void choose(const void* state, int seat, Rng rng, Action& move) override {
    questions_.moves.push_back({{state, seat}, rng, &move});
  }

 private:
  Questions& questions_;
};

class NativeValue final : public ValueGuide {
 public:
  NativeValue(const Engine& engine, const CompiledValue& value)
      : engine_(engine), value_(value), view_(engine.info().view_size) {}

  void estimate(const void* state, int seat, Answer& answer) override {
    engine_.observe_fields(state, seat, value_.reads, view_.at());
    answer.lead = value_.call(view_.at());
  }

 private:
  const Engine& engine_;
  const CompiledValue& value_;
  Storage view_;
};

class NativePrior final : public PriorGuide {
 public:
  NativePrior(const Engine& engine, const CompiledPrior& prior)
      : engine_(engine), prior_(prior), view_(engine.info().view_size) {}

  void weigh(const void* state, int seat, Actions legal, std::span<float> weights) override {
    engine_.observe_fields(state, seat, prior_.reads, view_.at());
    actions_.assign(legal.begin(), legal.end());
    const std::int32_t count = prior_.function(view_.at(), actions_.data(), std::ssize(actions_),
                                               given_.data(), prior_.options);
    if (weights_among(legal, engine_.action_count(), std::span(given_).first(count), weights))
      return;
    rethrow_interruption();
    throw GuideFailed();
  }

 private:
  const Engine& engine_;
  const CompiledPrior& prior_;
  Storage view_;
  std::vector<Action> actions_;
  std::array<double, kMaxActions> given_;
};

class NativeRollout final : public RolloutGuide {
 public:
  NativeRollout(const Engine& engine, const Bot& bot) : engine_(engine), bot_(bot) {}

  void choose(const void* state, int seat, Rng rng, Action& move) override {
    move = engine_.ask(bot_, state, seat, rng, nullptr);
    if (move == kNoAction) throw GuideFailed();
  }

 private:
  const Engine& engine_;
  const Bot& bot_;
};

}  // namespace

guided::Guides GivenGuides::for_one_thread(const Engine& engine) const {
  guided::Guides guides;
  const auto questions = [&]() -> Questions& {
    if (!guides.questions) guides.questions = std::make_unique<Questions>();
    return *guides.questions;
  };
  std::shared_ptr<FeatureWriter> writer;
  if (const auto* model = std::get_if<Model>(&value)) {
    writer = model->learner->writer();
    guides.value = std::make_unique<ModelValue>(*model->learner, *model->network, writer);
  } else if (const auto* compiled = std::get_if<CompiledValue>(&value)) {
    guides.value = std::make_unique<NativeValue>(engine, *compiled);
  } else if (std::holds_alternative<Outside>(value)) {
    guides.value = std::make_unique<OutsideValue>(questions());
  }
  if (const auto* model = std::get_if<Model>(&prior)) {
    guides.prior = std::make_unique<ModelPrior>(*model->learner, *model->network, writer);
  } else if (const auto* compiled = std::get_if<CompiledPrior>(&prior)) {
    guides.prior = std::make_unique<NativePrior>(engine, *compiled);
  } else if (std::holds_alternative<Outside>(prior)) {
    guides.prior = std::make_unique<OutsidePrior>(questions());
  }
  if (const auto* bot = std::get_if<std::shared_ptr<const Bot>>(&rollout)) {
    guides.rollout = std::make_unique<NativeRollout>(engine, **bot);
  } else if (std::holds_alternative<Outside>(rollout)) {
    guides.rollout = std::make_unique<OutsideRollout>(questions());
  }
  return guides;
}

}  // namespace playout
