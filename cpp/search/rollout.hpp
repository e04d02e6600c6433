// The one loop that plays a game on. A policy picks the moves, and a stream supplies the luck.
#pragma once

#include <array>
#include <cassert>
#include <concepts>
#include <cstdint>

#include "core/game.hpp"
#include "core/hooks.hpp"

namespace playout {

// The stream of a real game: each decision of each seat has a generator of its own.
struct SeatStreams {
  Chance chance;
  std::array<std::uint64_t, kMaxSeats> decisions{};  // where each seat's next decision draws

  Rng rng(int seat) const { return {chance.key, decisions[seat]}; }
  void decided(int seat) { decisions[seat] += kDecisionStep; }
};

// The stream of a game that a bot imagines: all seats draw from one generator.
struct SharedStream {
  Chance chance;
  Rng moves;

  Rng& rng(int /*seat*/) { return moves; }
  static void decided(int /*seat*/) {}
};

// As a SharedStream, for rules that are to stop before their luck.
struct StreamWithoutLuck {
  NoLuck chance;
  Rng moves;

  Rng& rng(int /*seat*/) { return moves; }
  static void decided(int /*seat*/) {}
};

// A policy is called as `policy(state, seat, rng)`. It returns a legal action or, if it declares
// `kMayStop`, kNoAction to stop the rollout before that seat's move.
template <Game G>
struct UniformPolicy {
  static constexpr bool kMayStop = false;
  const G& game;

  Action operator()(const typename G::State& state, int seat, Rng& rng) const {
    return random_action(game, state, seat, rng);
  }
};

template <RatesActions G>
struct HeuristicPolicy {
  static constexpr bool kMayStop = false;
  const Heuristic<G>& heuristic;

  Action operator()(const typename G::State& state, int seat, Rng& rng) const {
    return heuristic.rollout_action(state, seat, rng);
  }
};

// Returns kGameOver, or the seat at which the policy stopped. Of seats that act at once, the lowest
// goes first.
template <Game G, class Policy, class Stream>
int rollout(const G& game, typename G::State& state, Policy policy, Stream& stream) {
  constexpr bool kMaySkip =
      SkipsAhead<G> && std::same_as<Policy, UniformPolicy<G>> && std::same_as<Stream, SharedStream>;
  const auto move = [&](int seat) {
    auto&& rng = stream.rng(seat);
    const Action action = policy(state, seat, rng);
    if (Policy::kMayStop && action == kNoAction) return false;
    assert(is_legal(game, state, seat, action));
    stream.decided(seat);
    game.apply(state, seat, action, stream.chance);
    return true;
  };
  while (const Seats seats = game.to_act(state)) {
    if constexpr (kMaySkip) {
      if (Kernels<G>::skip_ahead(game, state, stream.chance, stream.moves)) continue;
    }
    // The same seats in the same order, each in the way that was measured to be fastest.
    if constexpr (!OftenSimultaneous<G>) {
      if (!move(lowest(seats))) return lowest(seats);
    } else if constexpr (Policy::kMayStop) {
      // Counted, so that the processor predicts the seat, and can start on its view at once.
      for (int seat = 0; seats >> seat != 0; ++seat) {
        if (has(seats, seat) && !move(seat)) return seat;
      }
    } else {
      for (const int seat : Members(seats)) move(seat);
    }
  }
  return kGameOver;
}

}  // namespace playout
