// The last rounds of a deal between two, solved on the spot.
#include <algorithm>
#include <cstdlib>
#include <memory>

#include "games/gops/bots/heuristic.hpp"
#include "games/gops/bots/solved_advice.hpp"

namespace playout::gops {
namespace {

constexpr int kMostExactCards = 5;  // one more takes about ten times as long

}  // namespace

Advice Heuristic::exact_advice(const View& view, Actions legal) const {
  using solver::Objective;
  const Settings& settings = game_.settings();
  if (settings.players != 2 || settings.cards - view.round > kMostExactCards) return {};
  const bool counts_wins = settings.series == Series::kWins;
  const bool is_last = view.deal + 1 >= settings.deals;
  const int lead = view.scores[0] - view.scores[1];
  solver::Position position = solver::position_of(view);
  if (!counts_wins) position.lead = std::clamp(lead, -solver::kDecisiveLead, solver::kDecisiveLead);
  // It plays to win where this deal decides something, and otherwise for points.
  const bool is_settled =
      std::abs(position.lead) > position.pot + solver::worth(position.prizes_left);
  const bool to_win = (counts_wins || is_last) && !is_settled;
  const bool is_won = position.lead > 0;
  if (!to_win) position.lead = 0;
  const solver::Problem problem{{settings.cards, settings.ties, settings.prizes},
                                to_win ? Objective::kWin : Objective::kPoints,
                                position};
  solver::Progress progress = 0;
  const auto plan = std::make_shared<const solver::Plan>(problem);
  Advice advice = solved_advice(solver::solve_in_memory(plan, 1, progress), position, lead, legal);
  for (Opinion& opinion : advice) {
    if (is_last && is_settled) opinion.win_share = Figure::exact(is_won ? 1 : 0);
    // The solver knows of one deal and its points, and not of the deals that others have won.
    if (counts_wins) opinion.lead.reset();
    if (counts_wins && (!is_last || lead != 0)) opinion.win_share.reset();
  }
  return advice;
}

}  // namespace playout::gops
