// The seam of a search: it selects leaves, and an evaluator says how good they are.
#pragma once

#include <array>
#include <cstdlib>
#include <span>

#include "core/hooks.hpp"
#include "search/world.hpp"

namespace playout {

// How a game is expected to end for one seat.
struct Estimate {
  float lead = 0;   // over the best rival, in points
  float share = 0;  // of the win, out of kWholeWin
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
  World<G> world;   // the evaluator may play on in it; the game may be over already
  Seats seats = 0;  // those whose estimates are wanted
  std::array<Estimate, kMaxSeats> estimates;

  void estimate_from(const Outcome& outcome, int players) {
    for (const int seat : Members(seats)) {
      estimates[seat] = {static_cast<float>(lead_of(outcome, seat, players)),
                         static_cast<float>(outcome.share(seat))};
    }
  }
};

// `evaluate` fills in the estimates of each leaf. The leaves may come from several searches.
template <class E, class G>
concept EvaluatorFor =
    requires(E evaluator, std::span<Leaf<G>> leaves) { evaluator.evaluate(leaves); };

// Plays each leaf to the end, by the game's rules of thumb if it has any, and else at random.
template <Game G>
class RolloutEvaluator {
 public:
  RolloutEvaluator(const G& game, const Heuristic<G>& heuristic)
      : game_(game), heuristic_(heuristic) {}

  void evaluate(std::span<Leaf<G>> leaves) const {
    for (Leaf<G>& leaf : leaves) {
      rollout(game_, leaf.world.state, policy(), leaf.world.stream);
      leaf.estimate_from(game_.outcome(leaf.world.state), game_.players());
    }
  }

 private:
  auto policy() const {
    if constexpr (RatesActions<G>) {
      return HeuristicPolicy<G>{heuristic_};
    } else {
      return UniformPolicy<G>{game_};
    }
  }

  const G& game_;
  const Heuristic<G>& heuristic_;
};

}  // namespace playout
