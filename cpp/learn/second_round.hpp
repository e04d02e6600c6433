// A search at a joint move: each cell is worth what the next joint move is, once that is solved.
#pragma once

#include <cstdint>

#include "core/interrupt.hpp"
#include "learn/mover.hpp"

namespace playout {

// Fills the cells of `root`, with a world for each outcome of the draw that follows. Returns false,
// with nothing done, if that would take more than about `positions`.
template <Game G>
bool appraise_by_second_round(const G& game, Mover<G>& mover, JointMove<G>& root, int positions,
                              Rng& rng) {
  constexpr int kIterations = 64;
  EvenLuck probe({}, 0, 1);
  root.after(0, probe);
  const int worlds = probe.first_outcomes();
  const std::int64_t cells = root.cells();
  if (cells * worlds * cells * count_of(root.seats()) > positions) return false;
  for (int world = 0; world < worlds; ++world) {
    const EvenLuck luck({rng.new_key()}, world, worlds);
    for (int cell = 0; cell < cells; ++cell) {
      const typename G::State next = root.after(cell, EvenLuck(luck));
      const Seats movers = count_of(game.to_act(next)) > 1 ? game.to_act(next) : 0;
      if (movers != 0) {
        mover.joint.set_out(next, rng);
        mover.joint.appraise(rng);
        mover.joint.solve(kIterations);
      }
      for (const int seat : Members(root.seats())) {
        const Worth worth =
            has(movers, seat) ? mover.joint.expected(seat) : mover.appraiser(next, seat);
        root.add_worth(cell, seat, worth * (1 / static_cast<float>(worlds)));
      }
      checkpoint();
    }
  }
  return true;
}

}  // namespace playout
