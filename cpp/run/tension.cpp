#include "run/tension.hpp"

#include <algorithm>
#include <span>

namespace playout {

FavouriteCounter::FavouriteCounter(const Engine& engine, const Model& judge)
    : players_(engine.players()), value_(*judge.learner, *judge.network) {}

void FavouriteCounter::begin_game(int steps, const Outcome& outcome) {
  outcome_ = outcome;
  steps_ = steps;
  step_ = stage_ = 0;
  deficit_ = 0;
}

// Each seat is judged by its own view, since the model knows no other. Equals share the part.
void FavouriteCounter::before_step(const void* state) {
  const auto is_due = [&, step = step_++] {
    return stage_ < Census::kStages && std::int64_t{stage_} * steps_ / Census::kStages == step;
  };
  if (!is_due()) return;
  std::array<float, kMaxSeats> chances{};
  for (int seat = 0; seat < players_; ++seat) {
    ModelValue::Answer answer{0, 1 - chances[0]};
    if (seat == 0 || !value_.is_zero_sum) value_.estimate(state, seat, answer);
    chances[seat] = answer.share;
  }
  const float best = std::ranges::max(std::span(chances).first(players_));
  int favourites = 0;
  int won = 0;
  for (int seat = 0; seat < players_; ++seat) {
    if (outcome_.share(seat) == kWholeWin) deficit_ = std::max(deficit_, best - chances[seat]);
    if (chances[seat] < best) continue;
    ++favourites;
    won += outcome_.share(seat);
  }
  while (is_due()) wins_[stage_++] = won * kWholeWin / favourites;
}

std::int64_t FavouriteCounter::end_game(Census& census) const {
  if (steps_ == 0) return 0;
  ++census.judged;
  for (int stage = 0; stage < Census::kStages; ++stage) census.favourites[stage] += wins_[stage];
  return static_cast<std::int64_t>(deficit_ * 1e6F);
}

}  // namespace playout
