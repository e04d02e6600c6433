// How a long call is stopped: it calls `checkpoint`, which may throw.
#pragma once

#include <functional>

namespace playout {

// Runs this thread's innermost InterruptScope, if it has one. Call it at least every few
// milliseconds.
void checkpoint();

// While it lives, this thread's checkpoints call `check`, which throws to stop the work.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<void()> check);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

 private:
  friend void checkpoint();
  std::function<void()> check_;
  const InterruptScope* outer_;
};

}  // namespace playout
