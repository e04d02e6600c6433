// Many decisions of a bot whose value function lives outside the engine. The caller pulls:
// `gather` the questions of them all, `answer`, and again.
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
  };

  Deliberations(std::shared_ptr<const Bot> bot, Purpose purpose);

  void add(const Observation& observation, const Rng& rng);
  const std::deque<Decision>& decisions() const { return decisions_; }

  // Thinks on. There are no questions once all decisions are made.
  void gather();
  std::span<const Viewpoint> questions() const { return questions_; }
  const std::vector<std::int32_t>& askers() const { return askers_; }  // a decision for each
  // A value for each question. A decision that gets one that is not finite is dropped.
  void answer(std::span<const double> values);

 private:
  // A further decision is asked, or begun, only below these. Neither has a bearing on any choice.
  static constexpr std::size_t kEnoughQuestions = 4096;
  static constexpr std::size_t kEnoughBytes = std::size_t{512} << 20;

  void begin_next();
  void ask(int index);
  void end(Decision& decision);

  std::shared_ptr<const Bot> bot_;
  Purpose purpose_;
  std::deque<Decision> decisions_;  // which never move, since their thinking refers to them
  std::size_t begun_ = 0;
  std::vector<int> in_progress_;
  std::size_t bytes_ = 0;
  std::vector<Viewpoint> questions_;
  std::vector<std::int32_t> askers_;
};

}  // namespace playout
