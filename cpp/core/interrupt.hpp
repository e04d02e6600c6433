// How a long call is stopped: it calls `checkpoint`, which may throw.
#pragma once

#include <functional>

namespace playout {

// Runs this thread's innermost watch, if it has one. Call it at least every few milliseconds.
void checkpoint();

// While it lives, this thread's checkpoints call `check`, which throws to stop the work.
class Watch {
 public:
  explicit Watch(std::function<void()> check);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  friend void checkpoint();
  std::function<void()> check_;
  const Watch* outer_;
};

}  // namespace playout
