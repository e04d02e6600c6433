#pragma once

#include <algorithm>
#include <cmath>

#include "search/evaluator.hpp"

namespace playout {

// What a large lead is in this game: the root mean square of the lead, in a few random games that
// are always the same.
template <Game G>
float spread_of(const G& game) {
  constexpr int kGames = 64;
  double squares = 0;
  for (int deal = 0; deal < kGames; ++deal) {
    const std::uint64_t key = deal_key(0, deal);
    SharedStream stream{{key}, {key, seat_origin(0, 0)}};
    typename G::State state = game.start(stream.chance);
    rollout(game, state, UniformPolicy<G>{game}, stream);
    const double lead = lead_of(game.outcome(state), 0, game.players());
    squares += lead * lead;
  }
  return static_cast<float>(std::max(0.5, std::sqrt(squares / kGames)));
}

}  // namespace playout
