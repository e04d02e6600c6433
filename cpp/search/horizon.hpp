// How far ahead a bot looks, in turns, and the way there.
#pragma once

#include <cassert>

#include "core/hooks.hpp"
#include "search/world.hpp"

namespace playout {

// A turn is over when another seat is to act, or when the game's length goes up. Seats that move
// at once share a turn.
class Horizon {
 public:
  Horizon() = default;  // the end of the game

  // `turns` counts the one that is in progress.
  Horizon(const auto& game, const auto& state, int turns)
      : turns_left_(turns), seats_(game.to_act(state)), length_(length_of(game, state)) {
    assert(turns > 0);
  }

  bool is_the_end() const { return turns_left_ < 0; }

  // It counts the turns as they pass, so it must be shown the state before every move.
  bool is_reached(const auto& game, const auto& state) {
    if (turns_left_ <= 0) return turns_left_ == 0;
    const Seats seats = game.to_act(state);
    const int length = length_of(game, state);
    if ((seats & ~seats_) == 0 && length == length_) return false;
    seats_ = seats;
    length_ = length;
    return --turns_left_ == 0;
  }

 private:
  int turns_left_ = -1;
  Seats seats_ = 0;
  int length_ = 0;
};

// By the game's rules of thumb if it has any, and else at random.
template <Game G>
auto sensible_policy(const G& game, const Heuristic<G>& heuristic) {
  if constexpr (RatesActions<G>) {
    return HeuristicPolicy<G>{heuristic};
  } else {
    return UniformPolicy<G>{game};
  }
}

template <Game G>
struct HorizonPolicy {
  static constexpr bool kMayStop = true;
  const G& game;
  const Heuristic<G>& heuristic;
  Horizon horizon;

  Action operator()(const typename G::State& state, int seat, Rng& rng) {
    if (horizon.is_reached(game, state)) return kNoAction;
    return sensible_policy(game, heuristic)(state, seat, rng);
  }
};

// Plays on sensibly. Returns false if the game ends on the way.
template <Game G>
bool play_to(Horizon horizon, const G& game, const Heuristic<G>& heuristic,
             typename G::State& state, auto& stream) {
  const HorizonPolicy<G> policy{game, heuristic, horizon};
  return rollout(game, state, policy, stream) != kGameOver;
}

}  // namespace playout
