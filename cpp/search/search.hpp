// Information-set Monte Carlo tree search, in three separate steps: select leaves, evaluate them,
// and back their estimates up. A Search waits between the steps, so one caller can gather the
// leaves of many searches for one evaluator.
#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "search/deliberation.hpp"
#include "search/pilots.hpp"
#include "search/regret_matching.hpp"
#include "search/sequential_halving.hpp"

namespace playout {

struct SearchSettings {
  int iterations = 0;
  double adapt = 0;  // how often a rival is expected to follow its habits
  // The most leaves that are selected before any is backed up. They come from one sweep.
  int leaves_at_once = 1;
  int depth = 0;  // the turns after which a value function judges, or 0 for rollouts
  Purpose purpose = Purpose::kMove;
};

// All that it is given must outlive it.
template <Game G>
class Search {
 public:
  Search(const G& game, const Heuristic<G>& heuristic, const typename G::View& view, Actions legal,
         SearchSettings settings, Rng& rng)
      : settings_(settings),
        pilots_(settings.iterations, view.seat),
        root_{game,
              heuristic,
              view,
              legal,
              rng,
              {game, heuristic, settings.iterations},
              settings.leaves_at_once,
              settings.iterations - pilots_.count()},
        leaves_(settings.leaves_at_once),
        paths_(settings.leaves_at_once) {
    assert(!legal.empty() && settings.iterations >= 1 && settings.leaves_at_once >= 1);
    if (Rng any; has_value()) horizon_ = {game, game.sample(view, any), settings.depth};
  }
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  // The leaves to evaluate before `back_up`. If there are none, the search is over.
  std::span<Leaf<G>> select() {
    assert(selected_ == 0);
    if (policy_ == nullptr) {
      if (pilots_.left() > 0) return select_pilots();
      begin();
    }
    if (sweep_.tries_left() == 0) {
      if (!policy_->begin_sweep(sweep_) && !conclude()) return {};
      next_world_ = next_action_ = 0;
    }
    selected_ = std::min(leaves_.size(), sweep_.tries_left());
    for (std::size_t index = 0; index < selected_; ++index) {
      Leaf<G>& leaf = leaves_[index];
      leaf.world = sweep_.worlds[next_world_];
      leaf.horizon = horizon_;
      root_.tree.select(leaf, sweep_.seat, sweep_.actions[next_action_], paths_[index]);
      if (++next_action_ < sweep_.actions.size()) continue;
      next_action_ = 0;
      ++next_world_;
    }
    return {leaves_.data(), selected_};
  }

  void back_up() {
    assert(selected_ > 0);
    const std::span<const Leaf<G>> leaves(leaves_.data(), std::exchange(selected_, 0));
    if (policy_ == nullptr) {
      for (const Leaf<G>& leaf : leaves) pilots_.add(leaf);
      return;
    }
    if (found_ || settings_.purpose == Purpose::kMoveAloud) measure(leaves);
    for (int index = 0; const Leaf<G>& leaf : leaves) {
      sweep_.rewards.push_back(root_.tree.back_up(leaf, sweep_.seat, paths_[index++]));
    }
    root_.iterations_left -= static_cast<int>(leaves.size());
    if (sweep_.tries_left() == 0) policy_->end_sweep(sweep_);
  }

  // These three need a search that is over.
  const RootStatistics& statistics() const {
    assert(found_);
    return *found_;  // NOLINT(bugprone-unchecked-optional-access)
  }
  Action choice() const { return statistics().choice; }

  Advice advice() const {
    assert(settings_.purpose != Purpose::kMove);
    const Figure::Basis basis = settings_.purpose == Purpose::kAdvice ? Figure::Basis::kFreshSamples
                                                                      : Figure::Basis::kJudged;
    Advice advice;
    for (const ActionStatistics& one : statistics().actions) {
      Opinion& opinion = advice.emplace_back(Opinion{one.action, one.probability});
      if (leads_[one.action].samples == 0) continue;
      opinion.lead = {basis, leads_[one.action]};
      if (!has_value()) opinion.win_share = {basis, shares_[one.action]};
    }
    add_the_rest(advice, root_.legal);
    return advice;
  }

  std::size_t bytes() const {
    return root_.tree.bytes() + (leaves_.size() * (2 * sizeof(Leaf<G>) + sizeof(TreePath)));
  }

 private:
  static constexpr int kLeastMeasures = 200;  // of each action, for advice

  bool has_value() const { return settings_.depth > 0; }

  std::span<Leaf<G>> select_pilots() {
    selected_ = std::min<std::size_t>(leaves_.size(), pilots_.left());
    const std::span leaves(leaves_.data(), selected_);
    for (Leaf<G>& leaf : leaves) {
      leaf.world = root_.new_world();
      leaf.horizon = horizon_;
      leaf.seats = has_value() ? first_bits(root_.game.players()) : bit(root_.view.seat);
    }
    return leaves;
  }

  [[gnu::noinline]] void begin() {
    const float spread = pilots_.spread();
    root_.tree.set_reward(has_value() ? Reward(spread, pilots_.means()) : Reward(spread));
    if (settings_.purpose != Purpose::kMove) {
      leads_.resize(root_.game.action_count());
      shares_.resize(root_.game.action_count());
    }
    const World<G> first = root_.new_world();
    if (count_of(root_.game.to_act(first.state)) > 1) {
      policy_ = std::make_unique<RegretMatching<G>>(root_, first, settings_.adapt);
    } else {
      policy_ = std::make_unique<SequentialHalving<G>>(root_, first);
    }
  }

  // Fixes the result. The tries that chose the best action flatter it, so advice needs further
  // sweeps to measure the actions by: returns true if it has begun the first of those.
  [[gnu::noinline]] bool conclude() {
    if (found_) return false;
    found_ = policy_->finish();
    if (settings_.purpose != Purpose::kAdvice) return false;
    const int considered = static_cast<int>(found_->actions.size());
    policy_->reopen(std::max(kLeastMeasures, settings_.iterations / considered));
    return policy_->begin_sweep(sweep_);
  }

  [[gnu::noinline]] void measure(std::span<const Leaf<G>> leaves) {
    if (sweep_.seat != root_.view.seat) return;
    for (std::size_t tried = sweep_.rewards.size(); const Leaf<G>& leaf : leaves) {
      const Action action = sweep_.actions[tried++ % sweep_.actions.size()];
      leads_[action].add(Reward::bounded(leaf.estimates[sweep_.seat].lead));
      shares_[action].add(double{leaf.estimates[sweep_.seat].share} / kWholeWin);
    }
  }

  SearchSettings settings_;
  Pilots pilots_;
  Root<G> root_;
  Horizon horizon_;
  std::unique_ptr<RootPolicy<G>> policy_;  // null until the pilots are done
  Sweep<G> sweep_;
  std::size_t next_world_ = 0;
  std::size_t next_action_ = 0;
  std::vector<Leaf<G>> leaves_;
  std::vector<TreePath> paths_;
  std::size_t selected_ = 0;
  std::optional<RootStatistics> found_;
  std::vector<Average> leads_;  // these two by action, for advice
  std::vector<Average> shares_;
};

// Takes one search from its start to its end. The steps are flattened into one loop, without those
// that are rare: an iteration of GOPS is so short that calls cost it a twentieth.
template <Game G>
[[gnu::flatten, gnu::noinline]] const RootStatistics& run_search(Search<G>& search,
                                                                 EvaluatorFor<G> auto&& evaluator) {
  think_through(search, evaluator);
  return search.statistics();
}

}  // namespace playout
