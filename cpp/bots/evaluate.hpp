// Flat Monte Carlo: how often each action wins when the rest of the game is played at random.
#pragma once

#include <cstdint>
#include <span>

#include "core/game.hpp"
#include "core/interrupt.hpp"

namespace playout {

// A game may offer `skip_ahead`, which makes many of these very moves at once, or returns false.
// Only the outcome is read afterwards, so it need keep nothing else.
template <Game G>
void play_randomly(const G& game, typename G::State& state, Chance& chance, Rng& rng) {
  while (const Seats seats = game.to_act(state)) {
    if constexpr (requires { game.skip_ahead(state, chance, rng); }) {
      if (game.skip_ahead(state, chance, rng)) continue;
    }
    const int seat = lowest(seats);
    game.apply(state, seat, random_action(game, state, seat, rng), chance);
  }
}

// Adds each action's shares of `playouts` games to `shares`. All actions meet the same hidden
// cards and the same chance, so that luck cancels when they are compared.
template <Game G>
void add_playouts(const G& game, const typename G::View& view, Actions actions, int playouts,
                  Rng& rng, std::span<std::int64_t> shares) {
  unsigned played = 0;
  for (int playout = 0; playout < playouts; ++playout) {
    const std::uint64_t key = rng.new_key();
    Rng world(key, seat_origin(0, view.seat));
    const typename G::State root = game.sample(view, world);
    for (std::size_t index = 0; index < actions.size(); ++index) {
      typename G::State state = root;
      Chance chance{key};
      Rng moves = world;
      game.apply(state, view.seat, actions[index], chance);
      play_randomly(game, state, chance, moves);
      shares[index] += game.outcome(state).share(view.seat);
      if (++played % 256 == 0) checkpoint();
    }
  }
}

}  // namespace playout
