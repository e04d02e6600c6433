// Two ways to take a Search or a Lookahead to its end: in one call, or a step at a time for a
// value function that lives outside the engine.
#pragma once

#include <cassert>
#include <cstddef>
#include <memory>
#include <span>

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

template <class T, class G>
concept ThinkerFor = requires(T thinker) {
  // The leaves to evaluate before `back_up`. Once there are none, the thinking is done.
  { thinker.select() } -> std::same_as<std::span<Leaf<G>>>;
  thinker.back_up();
  { thinker.choice() } -> std::same_as<Action>;
  { thinker.advice() } -> std::same_as<Advice>;
  { thinker.bytes() } -> std::same_as<std::size_t>;  // about the most memory that it will hold
};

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

  // Thinks on until it needs values. The states stay valid until `answer`, which takes a finite
  // value for each. Once there is no question, only `choice` or `advice` is left to call.
  virtual std::span<const Viewpoint> questions() = 0;
  virtual void answer(std::span<const double> values) = 0;
  virtual Action choice() = 0;
  virtual Advice advice() = 0;
  virtual std::size_t bytes() const = 0;
};

// A bot that takes a value function. It plays by itself unless that lives outside the engine.
template <class B, class G>
concept TakesValue = requires(const B bot, const G game, const Reader& options,
                              const typename G::View view, Actions legal, Rng rng) {
  B(game, options, Valuation());
  {
    bot.deliberate(view, legal, rng, Purpose::kMove)
  } -> std::same_as<std::unique_ptr<Deliberation>>;
};

// All that it is given must outlive it.
template <Game G, ThinkerFor<G> Thinker>
class DeliberationOf final : public Deliberation {
 public:
  DeliberationOf(const G& game, const Heuristic<G>& heuristic, const typename G::View& view,
                 Actions legal, auto settings, Rng& rng)
      : thinker_(game, heuristic, view, legal, settings, rng), evaluator_{game, heuristic, {}} {}

  std::span<const Viewpoint> questions() override {
    DeferredJudge& judge = evaluator_.judge;
    judge.questions.clear();
    judge.answers.clear();
    for (auto leaves = thinker_.select(); !leaves.empty(); leaves = thinker_.select()) {
      checkpoint();
      evaluator_.evaluate(leaves);
      if (!judge.questions.empty()) break;
      thinker_.back_up();  // all were finished games
    }
    return judge.questions;
  }

  void answer(std::span<const double> values) override {
    assert(values.size() == evaluator_.judge.answers.size());
    for (int index = 0; double* lead : evaluator_.judge.answers) *lead = values[index++];
    thinker_.back_up();
  }

  Action choice() override { return thinker_.choice(); }
  Advice advice() override { return thinker_.advice(); }
  std::size_t bytes() const override { return thinker_.bytes(); }

 private:
  Thinker thinker_;
  HorizonEvaluator<G, DeferredJudge> evaluator_;
};

}  // namespace playout
