// A determinisation: a guess at all that a seat does not know, the hidden cards and the luck to
// come.
#pragma once

#include <cassert>

#include "core/game.hpp"
#include "search/rollout.hpp"

namespace playout {

template <Game G>
struct World {
  typename G::State state;
  SharedStream stream;

  // An aggregate would first be zeroed, with all the room that a user's game has for its state.
  World() = default;
  World(const G& game, const typename G::View& view, Rng& sampler, std::uint64_t key)
      : state(game.sample(view, sampler)), stream{{key}, {key, seat_origin(0, view.seat)}} {}

  static World sample(const G& game, const typename G::View& view, Rng& rng) {
    return with_key(game, view, rng.new_key());
  }

  static World with_key(const G& game, const typename G::View& view, std::uint64_t key) {
    Rng moves(key, seat_origin(0, view.seat));
    World world(game, view, moves, key);
    world.stream.moves = moves;  // after those that sampling has drawn
    return world;
  }

  // The very world that `view.sample(rng)` gives a user.
  static World draw(const G& game, const typename G::View& view, Rng& rng) {
    return {game, view, rng, rng.new_key()};
  }

  void apply(const G& game, int seat, Action action) {
    assert(is_legal(game, state, seat, action));
    game.apply(state, seat, action, stream.chance);
  }
};

}  // namespace playout
