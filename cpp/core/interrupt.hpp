// How a long call is stopped: it calls `checkpoint`, which may throw.
#pragma once

#include <exception>
#include <functional>

namespace playout {

// Runs this thread's innermost InterruptScope, or else the usual check. Call it at least every few
// milliseconds.
void checkpoint();

// Before any work begins. A call that is quick in built-in games has no scope, but a user's rules
// may never return.
void set_usual_check(void (*check)());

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

[[noreturn]] void sleep_for_ever();

// At exit, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding its stack.
// That runs destructors without the GIL, and aborts the process in a `catch (...)`. A thread that
// is ended within `task` goes to sleep instead.
template <class Task>
auto safe_at_exit(const Task& task) {
  try {
    return task();
  } catch (...) {
    if (!std::current_exception()) sleep_for_ever();  // it is no C++ exception
    throw;
  }
}

}  // namespace playout
