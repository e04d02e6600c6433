#include "run/deliberations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace playout {

Deliberations::Deliberations(std::shared_ptr<const Bot> bot, Purpose purpose)
    : bot_(std::move(bot)), purpose_(purpose) {}

void Deliberations::add(const Observation& observation, const Rng& rng) {
  decisions_.push_back({observation.for_built_in_bots(), rng});
}

void Deliberations::gather() {
  if (!questions_.empty()) throw InputError("the last questions have not been answered");
  for (std::size_t place = 0; questions_.size() < kEnoughQuestions;) {
    if (place < in_progress_.size()) {
      ask(in_progress_[place++]);
    } else if (begun_ < decisions_.size() && bytes_ < kEnoughBytes) {
      begin_next();
    } else {
      break;
    }
  }
  std::erase_if(in_progress_, [this](int index) { return !decisions_[index].thinking; });
}

void Deliberations::answer(std::span<const double> values) {
  if (values.size() != questions_.size()) throw InputError("give one value for each question");
  for (auto first = askers_.begin(); first != askers_.end();) {
    const auto last = std::find_if(first, askers_.end(), [&](int one) { return one != *first; });
    const auto own = values.subspan(first - askers_.begin(), last - first);
    Decision& decision = decisions_[*first];
    if (std::ranges::all_of(own, [](double value) { return std::isfinite(value); })) {
      decision.thinking->answer(own);
    } else {
      end(decision);
    }
    first = last;
  }
  questions_.clear();
  askers_.clear();
}

void Deliberations::begin_next() {
  Decision& decision = decisions_[begun_++];
  const Actions legal = decision.observation.legal();
  if (legal.size() == 1 && purpose_ != Purpose::kAdvice) {
    decision.choice = forced(legal.front(), &decision.advice);
    return;
  }
  decision.thinking = bot_->deliberate(decision.observation.view(), legal, decision.rng, purpose_);
  if (!decision.thinking) throw InputError("this bot takes no value function");
  bytes_ += decision.thinking->bytes();
  in_progress_.push_back(static_cast<int>(begun_) - 1);
}

void Deliberations::ask(int index) {
  Decision& decision = decisions_[index];
  if (!decision.thinking) return;
  const std::span<const Viewpoint> asked = decision.thinking->questions();
  questions_.insert(questions_.end(), asked.begin(), asked.end());
  askers_.resize(questions_.size(), index);
  if (!asked.empty()) return;
  if (purpose_ != Purpose::kMove) decision.advice = decision.thinking->advice();
  decision.choice = decision.thinking->choice();
  end(decision);
}

void Deliberations::end(Decision& decision) {
  bytes_ -= decision.thinking->bytes();
  decision.thinking.reset();
}

}  // namespace playout
