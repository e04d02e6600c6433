// Evaluators that play each leaf to its horizon, and there ask what a seat's view is worth.
#pragma once

#include <cmath>
#include <span>

#include "core/field_set.hpp"
#include "core/guards.hpp"
#include "search/evaluator.hpp"
#include "search/questions.hpp"

namespace playout {

// Machine code of the user's own. It may write to the view, and returns NaN if it fails.
struct CompiledValue {
  double (*function)(void* view, const void* options);
  const void* options;
  FieldSet reads;

  double call(void* view) const {
    const double lead = function(view, options);
    if (std::isfinite(lead)) return lead;
    rethrow_interruption();
    throw GuideFailed();
  }
};

// `judge(state, seat, lead)` must see that `lead` is set before the leaf is backed up.
// It never meets a finished game.
template <Game G, class Judge>
struct HorizonEvaluator {
  const G& game;
  const Heuristic<G>& heuristic;
  Judge judge;

  void evaluate(std::span<Leaf<G>> leaves) {
    for (Leaf<G>& leaf : leaves) {
      if (!play_to(leaf.horizon, game, heuristic, leaf.world.state, leaf.world.stream)) {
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
    lead = value_->call(&view_);
  }

 private:
  const G& game_;
  const CompiledValue* value_;
  typename G::View view_{};
};

// Notes what is to be asked, for a function outside the engine that answers many at once.
struct DeferredJudge {
  Questions questions;

  void operator()(const auto& state, int seat, double& lead) {
    questions.values.push_back({{&state, seat}, &lead});
  }
};

}  // namespace playout
