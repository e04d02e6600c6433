#include "games/gops/bots/solved_advice.hpp"

#include <utility>
#include <vector>

namespace playout::gops {

Advice solved_advice(const solver::Solution& solution, const solver::Position& position, int lead,
                     Actions legal) {
  const solver::Advice solved = solution.advise(position);
  const bool to_win = solution.plan->problem.objective == solver::Objective::kWin;
  Advice advice;
  std::vector<std::pair<double, double>> merits;
  double rest = 1;  // the probability of the bids that were not offered
  Opinion* last = nullptr;
  advice.reserve(legal.size());
  for (const Action bid : legal) {
    Opinion& opinion = advice.emplace_back(Opinion{bid, solved.policy[bid]});
    (to_win ? opinion.win_share : opinion.lead) =
        Figure::exact(solved.bid_values[bid] + (to_win ? 0 : lead));
    rest -= opinion.probability;
    if (last == nullptr || opinion.probability > 0) last = &opinion;
  }
  if (last != nullptr && rest > 1e-9) last->probability += rest;  // as when it moves
  for (const Opinion& one : advice)
    merits.emplace_back(one.probability, solved.bid_values[one.action]);
  return best_first(advice, merits);
}

}  // namespace playout::gops
