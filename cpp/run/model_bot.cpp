#include "run/model_bot.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace playout {
namespace {

// Answers a bot's questions as a function outside the engine would, so it plays the same games.
class AnsweredBot final : public Bot {
 public:
  AnsweredBot(std::shared_ptr<const Bot> asker, std::shared_ptr<const Learner> learner,
              std::shared_ptr<const Network> network)
      : Bot(kUnknownPolicy),
        asker_(std::move(asker)),
        learner_(std::move(learner)),
        network_(std::move(network)) {}

  Action choose(const void* view, int /*seat*/, Actions legal, Rng& rng) const override {
    return legal.size() == 1 ? legal.front() : think(view, legal, rng, Purpose::kMove)->choice();
  }

  Action choose_aloud(const void* view, int /*seat*/, Actions legal, Rng& rng,
                      Advice& opinions) const override {
    if (legal.size() == 1) return forced(legal.front(), &opinions);
    const auto thinking = think(view, legal, rng, Purpose::kMoveAloud);
    opinions = thinking->advice();
    return thinking->choice();
  }

  Advice advise(const void* view, Actions legal, Rng& rng) const override {
    return think(view, legal, rng, Purpose::kAdvice)->advice();
  }

  Measures measure(const void* view, Actions legal, Actions moves, Rng& rng) const override {
    return asker_->measure(view, legal, moves, rng);
  }

 private:
  std::unique_ptr<Deliberation> think(const void* view, Actions legal, Rng& rng,
                                      Purpose purpose) const {
    auto thinking = asker_->deliberate(view, legal, rng, purpose);
    std::vector<Worth> worths;
    std::vector<double> leads;
    for (auto asked = thinking->questions(); !asked.empty(); asked = thinking->questions()) {
      worths.resize(asked.size());
      leads.resize(asked.size());
      learner_->appraise(*network_, asked, worths);
      std::ranges::transform(worths, leads.begin(), &Worth::lead);
      thinking->answer(leads);
    }
    return thinking;
  }

  std::shared_ptr<const Bot> asker_;
  std::shared_ptr<const Learner> learner_;
  std::shared_ptr<const Network> network_;
};

}  // namespace

std::shared_ptr<const Learner> learner_for(const Engine& engine, const Network& network) {
  auto learner = engine.make_learner();
  if (learner->inputs() != network.inputs()) {
    throw InputError("the model has " + std::to_string(network.inputs()) + " inputs, but " +
                     std::string(engine.info().name) + " has " + std::to_string(learner->inputs()));
  }
  return learner;
}

std::shared_ptr<Bot> bot_with_model(const Engine& engine, const BotInfo& bot, const Reader& options,
                                    std::shared_ptr<const Network> network) {
  if (!bot.takes_value && !bot.needs_model) throw InputError("this bot takes no model");
  auto learner = learner_for(engine, *network);
  auto made = engine.make_bot(bot.name, options, {.is_given = true, .network = network});
  if (bot.needs_model) return made;
  return std::make_shared<AnsweredBot>(std::move(made), std::move(learner), std::move(network));
}

}  // namespace playout
