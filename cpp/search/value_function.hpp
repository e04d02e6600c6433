// Evaluators that play each leaf to its horizon, and there ask what a seat's view is worth.
#pragma once

#include <cmath>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/field_set.hpp"
#include "core/guards.hpp"
#include "search/evaluator.hpp"

namespace playout {

// Machine code of the user's own. It may write to the view, and returns NaN if it fails.
struct CompiledValue {
  double (*function)(void* view, const void* options);
  const void* options;
  FieldSet reads;
};

class Network;

// The value function that a bot is given. One that is not compiled answers the bot's Deliberations.
struct Valuation {
  bool is_given = false;
  std::optional<CompiledValue> compiled{};
  std::shared_ptr<const Network> network{};
};

// A seat in a state: what a value function is shown the view of.
struct Viewpoint {
  const void* state;
  int seat;
};

// Thrown through a search, which cannot go on without the value.
struct ValueFailed : std::exception {};

// `judge(state, seat, lead)` must see that `lead` is set before the leaf is backed up.
// It never meets a finished game.
template <Game G, class Judge>
struct HorizonEvaluator {
  const G& game;
  const Heuristic<G>& heuristic;
  Judge judge;

  void evaluate(std::span<Leaf<G>> leaves) {
    for (Leaf<G>& leaf : leaves) {
      if (!play_to(leaf.horizon, game, heuristic, leaf.world)) {
        leaf.estimate_from(game.outcome(leaf.world.state), game.players());
        continue;
      }
      for (const int seat : Members(leaf.seats)) {
        leaf.estimates[seat] = {.is_final = false};
        judge(leaf.world.state, seat, leaf.estimates[seat].lead);
      }
    }
  }
};

// Calls a compiled function. Without one, the value is the lead as it stands.
template <Game G>
class NativeJudge {
 public:
  NativeJudge(const G& game, const CompiledValue* value) : game_(game), value_(value) {}

  void operator()(const typename G::State& state, int seat, double& lead) {
    if (value_ == nullptr) {
      lead = lead_of(game_.outcome(state), seat, game_.players());
      return;
    }
    write_fields(game_, state, seat, value_->reads, view_);
    lead = value_->function(&view_, value_->options);
    if (std::isfinite(lead)) return;
    rethrow_interruption();
    throw ValueFailed();
  }

 private:
  const G& game_;
  const CompiledValue* value_;
  typename G::View view_{};
};

template <Game G>
HorizonEvaluator<G, NativeJudge<G>> native_evaluator(const G& game, const Heuristic<G>& heuristic,
                                                     const Valuation& valuation) {
  if (valuation.is_given && !valuation.compiled) throw ValueFailed();
  return {game, heuristic, {game, valuation.compiled ? &*valuation.compiled : nullptr}};
}

// Notes what is to be asked, for a function outside the engine that answers many at once.
struct DeferredJudge {
  std::vector<Viewpoint> questions;
  std::vector<double*> answers;

  void operator()(const auto& state, int seat, double& lead) {
    questions.push_back({&state, seat});
    answers.push_back(&lead);
  }
};

}  // namespace playout
