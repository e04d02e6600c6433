// The last rounds of a deal between two, solved on the spot.
#include <algorithm>
#include <memory>
#include <vector>

#include "games/gops/bots/heuristic.hpp"
#include "games/gops/bots/solved_advice.hpp"

namespace playout::gops {
namespace {

using solver::Objective;

constexpr int kMostExactCards = 5;  // one more takes about ten times as long

// The viewer's share of the win if the rest of this deal adds `gain` to its lead.
double share_after_deal(const Game& game, const View& view, int gain,
                        const ShareOf<Game>& share_of) {
  State state;
  state.deal = view.deal;
  for (const int seat : {0, 1}) {
    const int won = std::max(0, seat == 0 ? gain : -gain);
    state.deal_scores[seat] = view.deal_scores[seat] + won;
    state.scores[seat] = view.scores[seat] + (game.settings().series == Series::kPoints ? won : 0);
  }
  NoLuck no_luck;
  game.end_deal(state, no_luck);
  // The two estimates are of one number, and so level seats get exactly a half.
  return 0.5 + ((share_of(state, 0) - share_of(state, 1)) / 2);
}

// By the gain, from -`stake` to `stake`. Whatever a model says, more points are never worse.
std::vector<double> shares_by_gain(const Game& game, const View& view, int stake,
                                   const ShareOf<Game>& share_of) {
  std::vector<double> shares;
  for (int gain = -stake; gain <= stake; ++gain) {
    shares.push_back(share_after_deal(game, view, gain, share_of));
  }
  std::ranges::sort(shares);
  return shares;
}

// The solver takes a negative lead for the other seat's, while a series may favour one seat. So the
// viewer is given a lead that it cannot lose, and each final lead its payoff.
void play_for(const std::vector<double>& shares, int stake, solver::Problem& problem) {
  problem.start.lead = solver::kDecisiveLead;
  problem.payoffs.resize(solver::kDecisiveLead - stake);
  for (const double share : shares) problem.payoffs.push_back((2 * share) - 1);
}

}  // namespace

Advice Heuristic::exact_advice(const View& view, Actions legal,
                               const ShareOf<Game>& share_of) const {
  const Settings& settings = game_.settings();
  if (settings.players != 2 || settings.cards - view.round > kMostExactCards) return {};
  const bool counts_wins = settings.series == Series::kWins;
  const bool is_last = view.deal + 1 >= settings.deals;
  const int lead = view.scores[0] - view.scores[1];
  solver::Problem problem{
      {settings.cards, settings.ties, settings.prizes}, Objective::kWin, solver::position_of(view)};
  solver::Position& start = problem.start;
  const int stake = start.pot + solver::worth(start.prizes_left);
  const std::vector<double> shares = shares_by_gain(game_, view, stake, share_of);
  // It plays to win where this deal decides something, and otherwise for points.
  const bool is_settled = shares.front() == shares.back();
  if (is_settled) {
    problem.objective = Objective::kPoints;
    start.lead = 0;
  } else if (!is_last || (counts_wins && lead != 0)) {
    play_for(shares, stake, problem);
  } else if (!counts_wins) {
    start.lead = lead;
  }
  solver::Progress progress = 0;
  const auto plan = std::make_shared<const solver::Plan>(problem);
  Advice advice = solved_advice(solver::solve_in_memory(plan, 1, progress), start, lead, legal);
  for (Opinion& opinion : advice) {
    if (is_settled) opinion.win_share = Figure::exact(shares.front());
    if (opinion.win_share && !is_last) opinion.win_share->basis = Figure::Basis::kJudged;
    // The solver knows of one deal's points, and not of the deals that are won or still to come.
    if (counts_wins || !is_last) opinion.lead.reset();
  }
  return advice;
}

}  // namespace playout::gops
