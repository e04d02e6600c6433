#include "run/answered_bot.hpp"

#include <utility>

namespace playout {
namespace {

class AnsweredBot final : public Bot {
 public:
  AnsweredBot(Model model, std::shared_ptr<const Bot> asker)
      : Bot(kUnknownPolicy), model_(std::move(model)), asker_(std::move(asker)) {}

  Action choose(const void* view, int seat, Actions legal, Rng& rng) const override {
    return legal.size() == 1 ? legal.front() : think(view, seat, legal, rng)->choice();
  }

  Action choose_aloud(const void* view, int seat, Actions legal, Rng& rng,
                      Advice& opinions) const override {
    if (legal.size() == 1) return forced(legal.front(), &opinions);
    const auto thinking = think(view, seat, legal, rng);
    opinions = thinking->advice();
    return thinking->choice();
  }

  Advice advise(const void* view, int seat, Actions legal, Rng& rng) const override {
    return think(view, seat, legal, rng)->advice();
  }

  Measures measure(const void* view, int seat, Actions legal, Actions moves,
                   Rng& rng) const override {
    return asker_->measure(view, seat, legal, moves, rng);
  }

 private:
  std::unique_ptr<Deliberation> think(const void* view, int seat, Actions legal, Rng& rng) const {
    auto thinking = asker_->deliberate(view, seat, legal, rng, Purpose::kAdvice);
    ModelValue value(*model_.learner, *model_.network);
    for (const Questions* asked = &thinking->think(); asked->size() > 0;
         asked = &thinking->think()) {
      for (const ValueQuestion& question : asked->values) {
        ModelValue::Answer answer{};
        value.estimate(question.state, question.seat, answer);
        *question.lead = answer.lead;
      }
    }
    return thinking;
  }

  Model model_;
  std::shared_ptr<const Bot> asker_;
};

}  // namespace

std::shared_ptr<Bot> answered_by(Model model, std::shared_ptr<const Bot> asker) {
  return std::make_shared<AnsweredBot>(std::move(model), std::move(asker));
}

}  // namespace playout
