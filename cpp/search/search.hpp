// Information-set Monte Carlo tree search, with games that are played to their end. It is `mcts`
// without any guide, whose games are a yardstick; cpp/guided/ has the search that takes guides.
#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <vector>

#include "search/deliberation.hpp"
#include "search/pilots.hpp"
#include "search/regret_matching.hpp"
#include "search/sequential_halving.hpp"

namespace playout {

struct SearchSettings {
  int iterations = 0;
  double adapt = 0;  // how often a rival is expected to follow its habits
  Purpose purpose = Purpose::kMove;
  Deadline deadline{};
  int expected = iterations;  // before the deadline
};

// All that it is given must outlive it.
template <Game G>
class Search {
 public:
  Search(const G& game, const Heuristic<G>& heuristic, const typename G::View& view, Actions legal,
         SearchSettings settings, Rng& rng)
      : settings_(settings),
        evaluator_(game, heuristic),
        root_{game,
              heuristic,
              view,
              legal,
              rng,
              {game, heuristic, settings.expected},
              settings.iterations,
              settings.expected,
              settings.deadline} {
    assert(!legal.empty() && settings.iterations >= 1);
  }
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  // The tries that chose the best action flatter it, so advice needs further sweeps to measure the
  // actions by.
  const RootStatistics& run() {
    const std::unique_ptr<RootPolicy<G>> policy = begin();
    sweep_on(*policy, settings_.purpose == Purpose::kMoveAloud);
    found_ = policy->finish();
    if (settings_.purpose == Purpose::kAdvice) {
      const int considered = static_cast<int>(found_.actions.size());
      root_.deadline = {};
      policy->reopen(std::max(kLeastMeasures, settings_.expected / considered));
      sweep_on(*policy, true);
    }
    return found_;
  }

  // Once it has run.
  Advice advice() const {
    assert(settings_.purpose != Purpose::kMove);
    const Figure::Basis basis = settings_.purpose == Purpose::kAdvice ? Figure::Basis::kFreshSamples
                                                                      : Figure::Basis::kJudged;
    Advice advice;
    for (const ActionStatistics& one : found_.actions) {
      Opinion& opinion = advice.emplace_back(Opinion{one.action, one.probability});
      if (is_alone_) opinion.preference = preference_of(one.probability > 0, one.behind);
      if (leads_[one.action].samples == 0) continue;
      opinion.lead = {basis, leads_[one.action]};
      opinion.win_share = {basis, shares_[one.action]};
    }
    add_the_rest(advice, root_.legal);
    return advice;
  }

 private:
  static constexpr int kLeastMeasures = 200;  // of each action, for advice

  std::unique_ptr<RootPolicy<G>> begin() {
    Pilots pilots(settings_.expected);
    leaf_.seats = bit(root_.view.seat);
    for (int done = 0; done < pilots.count(); ++done) {
      leaf_.world = root_.new_world();
      evaluator_.evaluate({&leaf_, 1});
      pilots.add(leaf_.estimates[root_.view.seat].lead);
    }
    root_.iterations_left -= pilots.count();
    root_.expected -= pilots.count();
    root_.tree.set_reward(Reward(pilots.spread()));
    if (settings_.purpose != Purpose::kMove) {
      leads_.resize(root_.game.action_count());
      shares_.resize(root_.game.action_count());
    }
    const World<G> first = root_.new_world();
    is_alone_ = count_of(root_.game.to_act(first.state)) == 1;
    if (is_alone_) return std::make_unique<SequentialHalving<G>>(root_, first);
    return std::make_unique<RegretMatching<G>>(root_, first, settings_.adapt);
  }

  // It is flattened: an iteration of GOPS is so short that calls cost it a twentieth.
  [[gnu::flatten, gnu::noinline]] void sweep_on(RootPolicy<G>& policy, bool measures) {
    for (unsigned tried = 0; policy.begin_sweep(sweep_); policy.end_sweep(sweep_)) {
      for (const Action action : sweep_.actions) {
        leaf_.world = sweep_.world;
        root_.tree.select(leaf_, sweep_.seat, action, path_);
        evaluator_.evaluate({&leaf_, 1});
        sweep_.rewards.push_back(root_.tree.back_up(leaf_, sweep_.seat, path_));
        if (measures && sweep_.seat == root_.view.seat) measure(action);
        if (++tried % 32 == 0) checkpoint();
      }
      root_.iterations_left -= static_cast<int>(sweep_.actions.size());
    }
  }

  [[gnu::noinline]] void measure(Action action) {
    const Estimate& estimate = leaf_.estimates[sweep_.seat];
    leads_[action].add(estimate.lead);
    shares_[action].add(double{estimate.share} / kWholeWin);
  }

  SearchSettings settings_;
  RolloutEvaluator<G> evaluator_;
  Root<G> root_;
  bool is_alone_ = true;
  Sweep<G> sweep_;
  Leaf<G> leaf_;
  TreePath path_;
  RootStatistics found_;
  std::vector<Average> leads_;  // these two by action, for advice
  std::vector<Average> shares_;
};

}  // namespace playout
