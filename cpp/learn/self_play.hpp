// One game of a network against itself or against opponents, and the lessons in it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "learn/responder.hpp"

namespace playout {

// It is played at once, until it ends or has questions for an opponent outside the engine. The
// network must have all of the learner's inputs, and a policy. The arguments must outlive it.
class TrainingGame {
 public:
  TrainingGame(const AnyGame& game, const Learner& learner, const Network& network,
               std::span<const Opponent> opponents, std::uint64_t key, Lessons& lessons);

  bool is_over() const { return task_.is_done(); }
  // Until then, these two take turns.
  std::span<const MoveQuestion> questions() const;
  void go_on();

  const Rivals& rivals() const { return rivals_; }
  const void* state() const { return state_.at(); }
  std::int64_t positions() const { return mover_->judge().positions(); }  // that it has judged

 private:
  Rivals rivals_;
  std::unique_ptr<Mover> mover_;
  Storage state_;
  guided::Task task_;
};

}  // namespace playout
