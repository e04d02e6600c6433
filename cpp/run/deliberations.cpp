#include "run/deliberations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "guided/guides.hpp"
#include "run/choice.hpp"

namespace playout {
namespace {

template <class Question>
void add_questions(const std::vector<Question>& more, int asker,
                   Deliberations::Asked<Question>& asked) {
  asked.questions.insert(asked.questions.end(), more.begin(), more.end());
  asked.askers.resize(asked.questions.size(), asker);
  asked.is_answered = asked.questions.empty();
}

void forget(auto& asked) {
  if (!asked.is_answered) throw InputError("the last questions have not been answered");
  asked.questions.clear();
  asked.askers.clear();
}

}  // namespace

Deliberations::Deliberations(std::shared_ptr<const Bot> bot, Purpose purpose)
    : bot_(std::move(bot)), purpose_(purpose) {}

void Deliberations::add(const Observation& observation, const Rng& rng) {
  decisions_.push_back({observation.for_built_in_bots(), rng});
}

std::size_t Deliberations::questions() const {
  return values_.askers.size() + priors_.askers.size() + moves_.askers.size();
}

bool Deliberations::gather() {
  forget(values_);
  forget(priors_);
  forget(moves_);
  for (std::size_t place = 0; questions() < kEnoughQuestions;) {
    if (place < in_progress_.size()) {
      ask(in_progress_[place++]);
    } else if (begun_ < decisions_.size() && bytes_ < kEnoughBytes) {
      begin_next();
    } else {
      break;
    }
  }
  std::erase_if(in_progress_, [this](int index) { return !decisions_[index].thinking; });
  return questions() > 0;
}

// A dropped decision ends at the next `gather`, since its other questions still point into it.
template <class Question>
std::vector<int> Deliberations::answer(Asked<Question>& asked, std::size_t count,
                                       const auto& take) {
  if (count != asked.questions.size()) throw InputError("give one answer for each question");
  std::vector<int> refused;
  for (std::size_t place = 0; place < count; ++place) {
    if (take(asked.questions[place], place)) continue;
    refused.push_back(static_cast<int>(place));
    decisions_[asked.askers[place]].is_dropped = true;
  }
  asked.is_answered = true;
  return refused;
}

std::vector<int> Deliberations::answer_values(std::span<const double> leads) {
  return answer(values_, leads.size(), [&](const ValueQuestion& question, std::size_t place) {
    return std::isfinite(*question.lead = leads[place]);
  });
}

std::vector<int> Deliberations::answer_priors(std::span<const double> weights, std::size_t width,
                                              bool is_by_id) {
  const std::size_t rows = weights.size() / std::max<std::size_t>(width, 1);
  return answer(priors_, rows, [&](const PriorQuestion& question, std::size_t place) {
    const Actions legal = question.legal;
    const std::size_t given = is_by_id ? width : std::min(width, legal.size());
    return weights_among(legal, engine().action_count(), weights.subspan(place * width, given),
                         {question.weights, legal.size()});
  });
}

std::vector<int> Deliberations::answer_moves(std::span<const std::int64_t> actions) {
  return answer(moves_, actions.size(), [&](const MoveQuestion& question, std::size_t place) {
    *question.move = static_cast<Action>(actions[place]);
    return *question.move == actions[place] &&
           engine().is_legal(question.state, question.seat, *question.move);
  });
}

void Deliberations::begin_next() {
  Decision& decision = decisions_[begun_++];
  const Actions legal = decision.observation.legal();
  if (legal.size() == 1 && purpose_ != Purpose::kAdvice) {
    decision.choice = forced(legal.front(), &decision.advice);
    return;
  }
  const Observation& seen = decision.observation;
  decision.thinking = bot_->deliberate(seen.view(), seen.seat(), legal, decision.rng, purpose_);
  if (!decision.thinking) throw InputError("this bot has no guide outside the engine");
  bytes_ += decision.thinking->bytes();
  in_progress_.push_back(static_cast<int>(begun_) - 1);
}

void Deliberations::ask(int index) {
  Decision& decision = decisions_[index];
  if (!decision.thinking) return;
  if (decision.is_dropped) return end(decision);
  try {
    const Questions& asked = decision.thinking->think();
    add_questions(asked.values, index, values_);
    add_questions(asked.priors, index, priors_);
    add_questions(asked.moves, index, moves_);
    if (asked.size() > 0) return;
  } catch (const GuideFailed&) {
    return end(decision);
  }
  if (purpose_ != Purpose::kMove) decision.advice = decision.thinking->advice();
  decision.choice = decision.thinking->choice();
  end(decision);
}

void Deliberations::end(Decision& decision) {
  bytes_ -= decision.thinking->bytes();
  decision.thinking.reset();
}

}  // namespace playout
