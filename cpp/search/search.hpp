// Information-set Monte Carlo tree search, in three separate steps: select leaves, evaluate them,
// and back their estimates up. A Search waits between the steps, so one caller can gather the
// leaves of many searches for one evaluator.
#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/interrupt.hpp"
#include "search/regret_matching.hpp"
#include "search/sequential_halving.hpp"

namespace playout {

struct SearchSettings {
  int iterations = 0;
  double adapt = 0;  // how often a rival is expected to follow its habits
  // The most leaves that are selected before any is backed up. They come from one sweep.
  int leaves_at_once = 1;
};

// All that it is given must outlive it.
template <Game G>
class Search {
 public:
  Search(const G& game, const Heuristic<G>& heuristic, const typename G::View& view, Actions legal,
         SearchSettings settings, Rng& rng)
      : adapt_(settings.adapt),
        pilots_(std::min(settings.iterations / 8, kMostPilots)),
        root_{game,
              heuristic,
              view,
              legal,
              rng,
              {game, heuristic, settings.iterations},
              settings.iterations - pilots_},
        leaves_(settings.leaves_at_once),
        paths_(settings.leaves_at_once) {
    assert(!legal.empty() && settings.iterations >= 1 && settings.leaves_at_once >= 1);
  }
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  // The leaves to evaluate before `back_up`. If there are none, only `finish` is left to call.
  std::span<Leaf<G>> select() {
    assert(selected_ == 0);
    if (policy_ == nullptr) {
      if (pilots_done_ < pilots_) return select_pilots();
      begin();
    }
    if (sweep_.is_done() && !policy_->begin_sweep(sweep_)) return {};
    const std::size_t tried = sweep_.rewards.size();
    selected_ = std::min(leaves_.size(), sweep_.actions.size() - tried);
    for (std::size_t index = 0; index < selected_; ++index) {
      leaves_[index].world = sweep_.world;
      root_.tree.select(leaves_[index], sweep_.seat, sweep_.actions[tried + index], paths_[index]);
    }
    return {leaves_.data(), selected_};
  }

  void back_up() {
    assert(selected_ > 0);
    if (policy_ == nullptr) return back_up_pilots();
    for (std::size_t index = 0; index < selected_; ++index) {
      sweep_.rewards.push_back(root_.tree.back_up(leaves_[index], sweep_.seat, paths_[index]));
    }
    root_.iterations_left -= static_cast<int>(std::exchange(selected_, 0));
    if (sweep_.is_done()) policy_->end_sweep(sweep_);
  }

  RootStatistics finish() {
    assert(policy_ != nullptr && sweep_.is_done());
    return policy_->finish();
  }

 private:
  // A few estimates of the root itself tell what a point is worth, whatever the game and its stage.
  static constexpr int kMostPilots = 24;

  std::span<Leaf<G>> select_pilots() {
    selected_ = std::min<std::size_t>(leaves_.size(), pilots_ - pilots_done_);
    const std::span leaves(leaves_.data(), selected_);
    for (Leaf<G>& leaf : leaves) {
      leaf.world = root_.new_world();
      leaf.seats = bit(root_.view.seat);
    }
    return leaves;
  }

  void back_up_pilots() {
    for (const Leaf<G>& leaf : std::span(leaves_.data(), std::exchange(selected_, 0))) {
      const double lead = leaf.estimates[root_.view.seat].lead;
      lead_sum_ += lead;
      lead_squares_ += lead * lead;
      ++pilots_done_;
    }
  }

  float spread_of_leads() const {
    if (pilots_ < 2) return 0;
    const double deviations = lead_squares_ - (lead_sum_ * lead_sum_ / pilots_);
    return std::sqrt(std::max(0.0, deviations) / (pilots_ - 1));
  }

  [[gnu::noinline]] void begin() {
    root_.tree.set_reward(Reward(spread_of_leads()));
    const World<G> first = root_.new_world();
    if (count_of(root_.game.to_act(first.state)) > 1) {
      policy_ = std::make_unique<RegretMatching<G>>(root_, first, adapt_);
    } else {
      policy_ = std::make_unique<SequentialHalving<G>>(root_, first);
    }
  }

  double adapt_;
  int pilots_;
  int pilots_done_ = 0;
  double lead_sum_ = 0;
  double lead_squares_ = 0;
  Root<G> root_;
  std::unique_ptr<RootPolicy<G>> policy_;  // null until the pilots are done
  Sweep<G> sweep_;
  std::vector<Leaf<G>> leaves_;
  std::vector<TreePath> paths_;
  std::size_t selected_ = 0;
};

// Takes one search from its start to its end. The steps are flattened into one loop, without those
// that are rare: an iteration of GOPS is so short that calls cost it a twentieth.
template <Game G>
[[gnu::flatten]] RootStatistics run_search(Search<G>& search, EvaluatorFor<G> auto&& evaluator) {
  constexpr int kStepsPerCheckpoint = 32;
  for (int step = 1;; ++step) {
    const std::span<Leaf<G>> leaves = search.select();
    if (leaves.empty()) return search.finish();
    evaluator.evaluate(leaves);
    search.back_up();
    if (step % kStepsPerCheckpoint == 0) checkpoint();
  }
}

}  // namespace playout
