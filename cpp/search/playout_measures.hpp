// How often a few moves win when the rest of the game is played by its rules of thumb.
#pragma once

#include "core/advice.hpp"
#include "core/interrupt.hpp"
#include "search/evaluator.hpp"

namespace playout {

template <Game G>
[[gnu::noinline]] Measures measure_by_playouts(const G& game, const Heuristic<G>& heuristic,
                                               const typename G::View& view, Actions moves,
                                               int worlds, Rng& rng) {
  const RolloutEvaluator<G> evaluator(game, heuristic);
  PairedShares shares(moves.size());
  Leaf<G> leaf;
  leaf.seats = bit(view.seat);
  for (int played = 0; played < worlds; ++played) {
    const auto world = World<G>::sample(game, view, rng);
    for (std::size_t move = 0; move < moves.size(); ++move) {
      leaf.world = world;
      leaf.world.apply(game, view.seat, moves[move]);
      evaluator.evaluate({&leaf, 1});
      shares.add(move, double{leaf.estimates[view.seat].share} / kWholeWin);
    }
    checkpoint();
  }
  return shares.measures();
}

}  // namespace playout
