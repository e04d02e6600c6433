// What a network thinks a state is worth to a seat.
#pragma once

#include <cstdint>

#include "learn/forward.hpp"
#include "learn/view_features.hpp"
#include "search/evaluator.hpp"

namespace playout {

// For one thread. The game and the network must outlive it.
template <Game G>
class Appraiser {
  using State = typename G::State;

 public:
  Appraiser(const G& game, const Features<G>& features, const Network& network)
      : game_(game), features_(features), forward_(network) {}

  Worth operator()(const State& state, int seat) {
    ++positions_;
    if (game_.to_act(state) == 0) {
      const Outcome outcome = game_.outcome(state);
      return {static_cast<float>(lead_of(outcome, seat, game_.players())),
              static_cast<float>(outcome.share(seat)) / kWholeWin};
    }
    const Worth own = estimate(state, seat);
    if (may_have_secrets(game_) || game_.players() != 2) return own;
    return own.averaged_with(estimate(state, 1 - seat));  // which lacks the optimism of either
  }

  // It is good until the next call of either kind.
  Described describe(const State& state, int seat) {
    features_.describe(state, seat, forward_.next_description());
    return forward_.next_description();
  }

  // What a bot plays for. Points count a little, so that it plays on well when all seems settled.
  float merit(Worth worth) const { return worth.share + (features_.point_worth() * worth.lead); }

  const G& game() const { return game_; }
  std::int64_t positions() const { return positions_; }  // appraised so far

 private:
  Worth estimate(const State& state, int seat) {
    features_.describe(state, seat, forward_.next_description());
    if constexpr (BuiltInGame<G>) {
      return forward_.run();
    } else {  // which is compiled for the baseline alone
      return on_hot_path([&](auto path) { return forward_.run(path); });
    }
  }

  const G& game_;
  Features<G> features_;
  Forward forward_;
  std::int64_t positions_ = 0;
};

}  // namespace playout
