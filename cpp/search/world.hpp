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

  static World sample(const G& game, const typename G::View& view, Rng& rng) {
    return with_key(game, view, rng.new_key());
  }

  static World with_key(const G& game, const typename G::View& view, std::uint64_t key) {
    Rng moves(key, seat_origin(0, view.seat));
    return {game.sample(view, moves), {{key}, moves}};  // in this order: sampling draws
  }

  // The very world that `view.sample(rng)` gives a user.
  static World draw(const G& game, const typename G::View& view, Rng& rng) {
    const std::uint64_t key = rng.new_key();
    return {game.sample(view, rng), {{key}, {key, seat_origin(0, view.seat)}}};
  }

  void apply(const G& game, int seat, Action action) {
    assert(is_legal(game, state, seat, action));
    game.apply(state, seat, action, stream.chance);
  }
};

}  // namespace playout
