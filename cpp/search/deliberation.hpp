// Two ways to take a bot's thinking to its end: in one call, or a step at a time for functions that
// live outside the engine.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "core/advice.hpp"
#include "core/interrupt.hpp"
#include "search/value_function.hpp"

namespace playout {

// What a bot's thinking is for.
enum class Purpose {
  kMove,
  kMoveAloud,  // the same move, with the figures that it went by
  kAdvice,     // takes longer, since it also measures the moves afresh
};

// `select` gives the leaves to evaluate before `back_up`. Once there are none, the thinking is
// done.
void think_through(auto& thinker, auto&& evaluator) {
  constexpr std::size_t kLeavesPerCheckpoint = 32;
  for (std::size_t unchecked = 0;;) {
    const auto leaves = thinker.select();
    if (leaves.empty()) return;
    evaluator.evaluate(leaves);
    thinker.back_up();
    unchecked += leaves.size();
    if (unchecked < kLeavesPerCheckpoint) continue;
    unchecked = 0;
    checkpoint();
  }
}

// One decision in progress, with its types erased.
class Deliberation {
 public:
  Deliberation() = default;
  virtual ~Deliberation() = default;
  Deliberation(const Deliberation&) = delete;
  Deliberation& operator=(const Deliberation&) = delete;

  // Thinks on until it has questions, which must all be answered before the next call. Once there
  // are none, only `choice` or `advice` is left to call.
  virtual const Questions& think() = 0;
  virtual Action choice() = 0;
  virtual Advice advice() = 0;
  virtual std::size_t bytes() const = 0;  // about the most memory that it will hold
};

// A bot that takes a value function, and no other guide. It is made with a compiled one, if any.
template <class B, class G>
concept TakesValue = requires(const B bot, const G game, const Reader& options,
                              const typename G::View view, Actions legal, Rng rng) {
  B(game, options, std::optional<CompiledValue>());
  { bot.deliberate(view, legal, rng) } -> std::same_as<std::unique_ptr<Deliberation>>;
};

}  // namespace playout
