#include "core/interrupt.hpp"

#include <utility>

namespace playout {
namespace {
thread_local const InterruptScope* innermost = nullptr;
}

InterruptScope::InterruptScope(std::function<void()> check)
    : check_(std::move(check)), outer_(innermost) {
  innermost = this;
}

InterruptScope::~InterruptScope() { innermost = outer_; }

void checkpoint() {
  if (innermost != nullptr) innermost->check_();
}

}  // namespace playout
