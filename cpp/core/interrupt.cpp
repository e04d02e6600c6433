#include "core/interrupt.hpp"

#include <utility>

namespace playout {
namespace {
thread_local const Watch* innermost = nullptr;
}

Watch::Watch(std::function<void()> check) : check_(std::move(check)), outer_(innermost) {
  innermost = this;
}

Watch::~Watch() { innermost = outer_; }

void checkpoint() {
  if (innermost != nullptr) innermost->check_();
}

}  // namespace playout
