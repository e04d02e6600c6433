// Bots that are the user's own machine code, and the rules as that code can call them.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "core/guards.hpp"
#include "run/engine.hpp"

namespace playout {

// The memory of the views that a compiled bot makes. numba does not track who refers to a record,
// so none is freed until the move is made.
class Loans {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{1} << 30;

  void* lend(std::size_t bytes);  // null past the limit

  void end() {
    if (bytes_ > 0) *this = {};
  }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::vector<std::unique_ptr<void, Free>> blocks_;
  std::size_t bytes_ = 0;
};

// It lies right before each view that has methods. The bot may have written to the view, so the
// methods go by this alone.
struct ViewHeader {
  const Engine* engine;
  Loans* loans;
  const void* state;  // one that the seat cannot tell from the true one
  Actions offered;    // empty for all that are legal
  int seat;
  Advice* opinions = nullptr;  // where a Choice is to be recorded
};

inline const ViewHeader& header_of(const void* view) {
  return static_cast<const ViewHeader*>(view)[-1];
}

std::shared_ptr<Bot> compiled_bot(std::shared_ptr<const Engine> engine, CompiledMove move);

// By name. python/playout/_jit/rules.py declares their signatures.
Addresses compiled_rules();

}  // namespace playout
