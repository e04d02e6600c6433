// Many decisions of a bot with guides that live outside the engine. The caller pulls: `gather` the
// questions of them all, answer each kind, and again.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "run/observation.hpp"

namespace playout {

class Deliberations {
 public:
  // What a decision has come to. One that was dropped has no choice.
  struct Decision {
    Observation observation;
    Rng rng;
    Action choice = kNoAction;
    Advice advice{};
    std::unique_ptr<Deliberation> thinking{};  // while it is in progress
    bool is_dropped = false;
  };

  // The questions of one kind, each with the decision that asks it.
  template <class Question>
  struct Asked {
    std::vector<Question> questions;
    std::vector<std::int32_t> askers;
    bool is_answered = true;
  };

  Deliberations(std::shared_ptr<const Bot> bot, Purpose purpose);

  void add(const Observation& observation, const Rng& rng);
  const std::deque<Decision>& decisions() const { return decisions_; }

  // Thinks on. False once all decisions are made. One is dropped if a compiled guide fails in it.
  bool gather();
  const Asked<ValueQuestion>& values() const { return values_; }
  const Asked<PriorQuestion>& priors() const { return priors_; }
  const Asked<MoveQuestion>& moves() const { return moves_; }

  // Each returns the places of the answers that it refuses, and drops their decisions.
  std::vector<int> answer_values(std::span<const double> leads);
  // Each question has a row of `width`: by action id, or else by place among its legal actions.
  std::vector<int> answer_priors(std::span<const double> weights, std::size_t width, bool is_by_id);
  std::vector<int> answer_moves(std::span<const std::int64_t> actions);

 private:
  // A further decision is asked, or begun, only below these. Neither has a bearing on any choice.
  static constexpr std::size_t kEnoughQuestions = 4096;
  static constexpr std::size_t kEnoughBytes = std::size_t{512} << 20;

  std::size_t questions() const;
  const Engine& engine() const { return decisions_.front().observation.engine(); }
  void begin_next();
  void ask(int index);
  void end(Decision& decision);
  template <class Question>
  std::vector<int> answer(Asked<Question>& asked, std::size_t count, const auto& take);

  std::shared_ptr<const Bot> bot_;
  Purpose purpose_;
  std::deque<Decision> decisions_;  // which never move, since their thinking refers to them
  std::size_t begun_ = 0;
  std::vector<int> in_progress_;
  std::size_t bytes_ = 0;
  Asked<ValueQuestion> values_;
  Asked<PriorQuestion> priors_;
  Asked<MoveQuestion> moves_;
};

}  // namespace playout
