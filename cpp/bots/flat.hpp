#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/advice.hpp"
#include "core/clock.hpp"
#include "search/evaluator.hpp"
#include "search/flat_monte_carlo.hpp"

namespace playout {

template <Game G>
class FlatBot {
 public:
  static constexpr std::string_view kName = "flat";
  static constexpr std::string_view kSummary = "takes the action that wins most random playouts";
  static constexpr int kVersion = 1;
  static constexpr int kUsualPlayouts = 100;
  static constexpr int kMostPlayouts = 1'000'000;

  static Options options() {
    return {integer_option("playouts", kUsualPlayouts, 1, kMostPlayouts,
                           "games played after each action"),
            Budget::seconds_option()};
  }

  FlatBot(const G& game, const Reader& options)
      : game_(game),
        budget_(
            Budget::of(options["playouts"].integer(1, kMostPlayouts), kUsualPlayouts, options)) {}

  Action operator()(const typename G::View& view, Actions legal, Rng& rng,
                    Advice* opinions = nullptr) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    std::vector<std::int64_t> shares(legal.size());
    const int playouts = play(view, legal, rng, shares);
    // Among equals, any: always the first could stall a game that is already won or lost.
    const std::int64_t most = std::ranges::max(shares);
    ActionList best;
    for (std::size_t index = 0; index < legal.size(); ++index) {
      if (shares[index] == most) best.push_back(legal[index]);
    }
    if (opinions != nullptr) {
      const Average share{playouts, static_cast<double>(most) / kWholeWin / playouts};
      for (const Action action : best) {
        opinions->push_back({action, 1.0 / best.size(), Figure{Figure::Basis::kJudged, share}});
      }
    }
    return best[static_cast<int>(rng.below(best.size()))];
  }

  // The playouts that rank the actions flatter the best, so as many again measure them.
  Advice advise(const typename G::View& view, Actions legal, Rng& rng) const {
    std::vector<std::int64_t> ranking(legal.size());
    const int playouts = play(view, legal, rng, ranking);
    std::vector<Average> shares(legal.size());
    std::vector<Average> leads(legal.size());
    for_each_playout(game_, view, legal, playouts, rng,
                     [&](std::size_t index, const Outcome& outcome) {
                       shares[index].add(outcome.share(view.seat) / double{kWholeWin});
                       leads[index].add(lead_of(outcome, view.seat, game_.players()));
                     });
    Advice advice = any_of_the_best(legal, ranking);
    for (std::size_t index = 0; index < legal.size(); ++index) {
      advice[index].win_share = {Figure::Basis::kFreshSamples, shares[index]};
      advice[index].lead = {Figure::Basis::kFreshSamples, leads[index]};
    }
    return best_first(advice, ranking);
  }

  Measures measure(const typename G::View& view, Actions /*legal*/, Actions moves, Rng& rng) const {
    PairedShares shares(moves.size());
    for_each_playout(game_, view, moves, budget_.count, rng,
                     [&](std::size_t move, const Outcome& outcome) {
                       shares.add(move, outcome.share(view.seat) / double{kWholeWin});
                     });
    return shares.measures();
  }

 private:
  // Returns how many playouts each action has got. Under a clock they come in growing portions.
  int play(const typename G::View& view, Actions legal, Rng& rng,
           std::span<std::int64_t> shares) const {
    const Deadline deadline = Deadline::of_move(budget_.seconds);
    const int most = budget_.most();
    int done = 0;
    for (int portion = deadline.is_set() ? 1 : most; portion > 0;) {
      add_playouts(game_, view, legal, portion, rng, shares);
      done += portion;
      if (done == most) break;
      // Half of what seems to fit, since the pace may change.
      const std::int64_t wanted = std::min<std::int64_t>(most - done, std::int64_t{16} * done);
      portion = static_cast<int>(deadline.first_of(2).affordable(done, wanted));
    }
    return done;
  }

  const G& game_;
  Budget budget_;
};

}  // namespace playout
