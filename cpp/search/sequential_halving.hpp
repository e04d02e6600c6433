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
        candidates_(root.tree.shortlist(first, root.view.seat, root.legal, most_candidates(root))) {
    begin_stage(candidates_.size());
  }

  bool begin_sweep(Sweep<G>& sweep) override {
    if (is_reopened_ ? root_.iterations_left <= 0 : live_.size() == 1) return false;
    sweep.worlds.resize(root_.leaves_at_once > 1 ? worlds_at_once() : 1);
    for (World<G>& world : sweep.worlds) world = root_.new_world();
    sweep.assign(root_.view.seat, live_);
    return true;
  }

  void end_sweep(const Sweep<G>& sweep) override {
    for (auto reward = sweep.rewards.begin(); reward != sweep.rewards.end();) {
      for (Edge& edge : live_) edge.record(*reward++);
    }
    if (is_reopened_ || root_.iterations_left > left_after_stage_) return;
    // A stable sort, by insertion: with libstdc++ 12, std::stable_sort draws a warning.
    for (auto next = live_.begin(); next != live_.end(); ++next) {
      const auto place =
          std::ranges::upper_bound(live_.begin(), next, merit(*next), std::greater(), merit);
      std::rotate(place, next, next + 1);
    }
    begin_stage((live_.size() + 1) / 2);
  }

  RootStatistics finish() override {
    RootStatistics statistics{{}, candidates_.front().action};
    for (const Edge& edge : candidates_) {
      statistics.actions.push_back({edge.action, edge.visits, edge.mean_reward, 0});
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
  // As many as fill the leaves, and no more than end the stage.
  int worlds_at_once() const {
    const int live = static_cast<int>(live_.size());
    const int in_stage = root_.iterations_left - left_after_stage_;
    return std::max(1, std::min(root_.leaves_at_once, in_stage + live - 1) / live);
  }

  // Without ratings any action may be the best, so each is tried, if need be beyond the budget.
  static int most_candidates(const Root<G>& root) {
    if (!root.tree.is_rated()) return kMaxActions;
    return std::max(2, static_cast<int>(0.5 * std::sqrt(root.iterations_left)));
  }

  static float merit(const Edge& edge) {
    return (edge.mean_reward * static_cast<float>(edge.visits)) + (edge.prior * kPriorVisits);
  }

  void begin_stage(std::size_t candidates) {
    live_ = Edges(candidates_).first(candidates);
    const int stages = std::max<int>(1, std::bit_width(candidates - 1));
    left_after_stage_ = root_.iterations_left - (root_.iterations_left / stages);
  }

  Root<G>& root_;
  std::vector<Edge> candidates_;  // the later one was dropped, the earlier it stands
  Edges live_;
  int left_after_stage_ = 0;
  bool is_reopened_ = false;
};

}  // namespace playout
