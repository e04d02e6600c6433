#include "games/gops/solver/solution.hpp"

#include "games/gops/solver/round.hpp"

namespace playout::gops::solver {

template <int Number>
Advice solve_round(OnPath<Number> /*path*/, const Solution& solution, const Position& position) {
  const int later = position.cards() - 1;
  const Layer& next = solution.plan->layers[later];
  const RoundStakes stakes({position.prizes_left, position.pot, position.lead},
                           solution.plan->problem, next);
  const RoundHands hands({position.mine, position.theirs}, next, solution.layers[later].get());
  hands.check_holds(stakes);

  std::array<const RoundStakes*, kLanes> in_every_lane{};
  in_every_lane.fill(&stakes);
  MatrixGames games;
  hands.fill(games, in_every_lane);
  solve(std::span(&games, 1));

  Advice advice{games.value()[0]};
  for (int i = 0; i < games.rows; ++i) {
    advice.policy[hands.my_bids().cards[i] - 1] = games.row_mix[i][0];
  }
  return advice;
}

template Advice solve_round(ThisPath, const Solution&, const Position&);

}  // namespace playout::gops::solver
