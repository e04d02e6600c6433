#include "games/gops/solver/solution.hpp"

#include <algorithm>

#include "games/gops/solver/round.hpp"

namespace playout::gops::solver {

template <int Number>
Advice solve_round(OnPath<Number> /*path*/, const Solution& solution, const Position& position) {
  const int later = position.cards() - 1;
  const Layer& next = solution.plan->layers[later];
  const RoundStakes stakes({position.prizes_left, position.pot, position.lead},
                           solution.plan->problem, next);
  const RoundHands hands({position.mine, position.theirs}, next);
  hands.check_holds(stakes);

  MatrixGames games;
  hands.fill(games, stakes, [&](std::uint64_t place) {
    double value = 0;
    solution.read(later, place, {&value, 1});
    return value;
  });
  solve(std::span(&games, 1));

  Advice advice{games.value()[0]};
  for (int i = 0; i < games.rows; ++i) {
    const int card = hands.my_bids().cards[i];
    advice.policy[card - 1] = games.row_mix[i][0];
    double value = 0;
    for (int j = 0; j < games.columns; ++j) value += games.payoff[i][j][0] * games.column_mix[j][0];
    // It stands for the higher cards too, up to the next row's.
    std::fill(advice.bid_values.begin() + card - 1, advice.bid_values.end(), value);
  }
  return advice;
}

template Advice solve_round(ThisPath, const Solution&, const Position&);

}  // namespace playout::gops::solver
