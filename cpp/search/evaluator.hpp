// A leaf is a world that is to be judged, and an evaluator says how good it is.
#pragma once

#include <array>
#include <cstdlib>
#include <span>

#include "core/hooks.hpp"
#include "search/horizon.hpp"

namespace playout {

// How a game is expected to end for one seat.
struct Estimate {
  double lead = 0;       // over the best rival, in points
  float share = 0;       // of the win, out of kWholeWin
  bool is_final = true;  // of a finished game; a value function tells only the lead
};

// A seat's lead over its best rival. The ranks give the sign, in case low scores win.
inline int lead_of(const Outcome& outcome, int seat, int players) {
  int rival = seat_after(seat, 1, players);
  for (int other = 0; other < players; ++other) {
    if (other != seat && outcome.ranks[other] < outcome.ranks[rival]) rival = other;
  }
  const int gap = std::abs(outcome.scores[seat] - outcome.scores[rival]);
  const int is_first = outcome.ranks[seat] == 1;
  return gap * ((2 * is_first) - 1);  // a branch would be a toss-up
}

template <Game G>
struct Leaf {
  Leaf() {}  // NOLINT(modernize-use-equals-default): then a vector would zero each state

  World<G> world;   // the evaluator may play on in it; the game may be over already
  Horizon horizon;  // how far it is to play on
  Seats seats = 0;  // those whose estimates are wanted
  std::array<Estimate, kMaxSeats> estimates;

  void estimate_from(const Outcome& outcome, int players) {
    for (const int seat : Members(seats)) {
      estimates[seat] = {static_cast<double>(lead_of(outcome, seat, players)),
                         static_cast<float>(outcome.share(seat))};
    }
  }
};

// Plays each leaf to the end. search/value_function.hpp has the evaluators that stop earlier.
template <Game G>
class RolloutEvaluator {
 public:
  RolloutEvaluator(const G& game, const Heuristic<G>& heuristic)
      : game_(game), heuristic_(heuristic) {}

  void evaluate(std::span<Leaf<G>> leaves) const {
    for (Leaf<G>& leaf : leaves) {
      if (has_ratings<G>(heuristic_)) {
        rollout(game_, leaf.world.state, sensible_policy(game_, heuristic_), leaf.world.stream);
      } else {
        rollout(game_, leaf.world.state, UniformPolicy<G>{game_}, leaf.world.stream);
      }
      leaf.estimate_from(game_.outcome(leaf.world.state), game_.players());
    }
  }

 private:
  const G& game_;
  const Heuristic<G>& heuristic_;
};

}  // namespace playout
