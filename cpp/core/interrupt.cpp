#include "core/interrupt.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace playout {
namespace {
thread_local const InterruptScope* innermost = nullptr;
void (*usual_check)() = [] {};
}  // namespace

InterruptScope::InterruptScope(std::function<void()> check)
    : check_(std::move(check)), outer_(innermost) {
  innermost = this;
}

InterruptScope::~InterruptScope() { innermost = outer_; }

void checkpoint() {
  if (innermost == nullptr) return usual_check();
  innermost->check_();
}

void set_usual_check(void (*check)()) { usual_check = check; }

void sleep_for_ever() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

}  // namespace playout
