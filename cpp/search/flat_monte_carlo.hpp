// Flat Monte Carlo: how often each action wins when the rest of the game is played at random.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <span>

#include "core/interrupt.hpp"
#include "search/world.hpp"

namespace playout {

// Calls `note(index, outcome)` for each of `playouts` games after each action. All actions meet the
// same hidden cards and the same chance (common random numbers), so that luck cancels when they are
// compared.
template <Game G>
void for_each_playout(const G& game, const typename G::View& view, Actions actions, int playouts,
                      Rng& rng, const auto& note) {
  unsigned played = 0;
  for (int playout = 0; playout < playouts; ++playout) {
    const auto root = World<G>::sample(game, view, rng);
    for (std::size_t index = 0; index < actions.size(); ++index) {
      World<G> world = root;
      world.apply(game, view.seat, actions[index]);
      SharedStream stream = world.stream;  // apart from the state, it stays in registers
      rollout(game, world.state, UniformPolicy<G>{game}, stream);
      note(index, game.outcome(world.state));
      if (++played % 256 == 0) checkpoint();
    }
  }
}

template <PlaysWorlds G>
[[gnu::noinline]] void add_playouts_in_lanes(const G& game, const typename G::View& view,
                                             Actions actions, int playouts, Rng& rng,
                                             std::span<std::int64_t> shares) {
  Worlds worlds;
  Columns columns;
  for (int left = playouts; left > 0; left -= worlds.count) {
    worlds.count = std::min(left, Columns::kRows);
    std::generate_n(worlds.keys.begin(), worlds.count, [&] { return rng.new_key(); });
    for (std::size_t index = 0; index < actions.size(); ++index) {
      Kernels<G>::play_worlds(game, view, actions[index], worlds, columns);
      const auto& won = columns.shares[view.seat];
      shares[index] += std::reduce(won.begin(), won.begin() + worlds.count, 0);
      checkpoint();
    }
  }
}

// Adds each action's shares of the win to `shares`.
template <Game G>
[[gnu::flatten, gnu::noinline]] void add_playouts(const G& game, const typename G::View& view,
                                                  Actions actions, int playouts, Rng& rng,
                                                  std::span<std::int64_t> shares) {
  assert(shares.size() == actions.size());
  if constexpr (PlaysWorlds<G>) {
    if (playouts >= kFewestInLanes && worlds_pay(game))
      return add_playouts_in_lanes(game, view, actions, playouts, rng, shares);
  }
  for_each_playout(game, view, actions, playouts, rng,
                   [&](std::size_t index, const Outcome& outcome) {
                     shares[index] += outcome.share(view.seat);
                   });
}

}  // namespace playout
