// The root of a seat that moves alone: sequential halving (Karnin, Koren and Somekh, 2013). Each
// stage gets an equal part of the budget, and drops the worse half of the candidates.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "search/root.hpp"

namespace playout {

template <Game G>
class SequentialHalving final : public RootPolicy<G> {
 public:
  SequentialHalving(Root<G>& root, const World<G>& first)
      : root_(root),
        candidates_(root.tree.shortlist(first, root.view.seat, root.legal, most_candidates(root))),
        behind_(candidates_.size()) {
    begin_stage(candidates_.size());
  }

  bool begin_sweep(Sweep<G>& sweep) override {
    if (is_reopened_ ? root_.iterations_left <= 0 : live_.size() == 1) return false;
    sweep.world = root_.new_world();
    sweep.assign(root_.view.seat, live_);
    return true;
  }

  void end_sweep(const Sweep<G>& sweep) override {
    for (int index = 0; Edge& edge : live_) edge.record(sweep.rewards[index++]);
    if (is_reopened_ || (root_.iterations_left > left_after_stage_ && !stage_.has_passed())) return;
    // A stable sort, by insertion: with libstdc++ 12, std::stable_sort draws a warning.
    for (auto next = live_.begin(); next != live_.end(); ++next) {
      const auto place =
          std::ranges::upper_bound(live_.begin(), next, merit(*next), std::greater(), merit);
      std::rotate(place, next, next + 1);
    }
    for (std::size_t place = 0; place < live_.size(); ++place) {
      behind_[place] = (merit(live_[place]) - merit(live_[0])) / (live_[0].visits + kPriorVisits);
    }
    begin_stage(root_.deadline.has_passed() ? 1 : (live_.size() + 1) / 2);
  }

  RootStatistics finish() override {
    RootStatistics statistics{{}, candidates_.front().action};
    for (int place = 0; const Edge& edge : candidates_) {
      statistics.actions.push_back(
          {edge.action, edge.visits, edge.mean_reward, 0, behind_[place++]});
    }
    statistics.actions.front().probability = 1;
    return statistics;
  }

  void reopen(int sweeps) override {
    is_reopened_ = true;
    live_ = candidates_;
    root_.iterations_left = sweeps * static_cast<int>(live_.size());
    left_after_stage_ = 0;
  }

 private:
  // Without ratings any action may be the best, so each is tried, if need be beyond the budget.
  static int most_candidates(const Root<G>& root) {
    if (!root.tree.is_rated()) return kMaxActions;
    return std::max(2, static_cast<int>(0.5 * std::sqrt(root.expected)));
  }

  static float merit(const Edge& edge) {
    return (edge.mean_reward * static_cast<float>(edge.visits)) + (edge.prior * kPriorVisits);
  }

  void begin_stage(std::size_t candidates) {
    live_ = Edges(candidates_).first(candidates);
    const int stages = std::max<int>(1, std::bit_width(candidates - 1));
    left_after_stage_ = root_.iterations_left - (root_.iterations_left / stages);
    stage_ = root_.deadline.first_of(stages);
  }

  Root<G>& root_;
  std::vector<Edge> candidates_;  // the later one was dropped, the earlier it stands
  std::vector<float> behind_;     // of each, when it was dropped
  Edges live_;
  int left_after_stage_ = 0;
  Deadline stage_;
  bool is_reopened_ = false;
};

}  // namespace playout
