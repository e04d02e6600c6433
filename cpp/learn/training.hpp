// Self-play and study, side by side on all threads, with one result at any number of them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "learn/descent.hpp"
#include "learn/learner.hpp"
#include "learn/opponent.hpp"

namespace playout {

struct Variant {
  std::shared_ptr<const AnyGame> game;
  std::shared_ptr<const Learner> learner;
  std::vector<Opponent> opponents{};  // none for self-play
};

struct Course {
  std::vector<Variant> variants;  // which take turns, game by game
  std::uint64_t seed = 0;
  std::int64_t games = 0;
  float rate = 0;  // at the first game; it falls in a straight line, to nearly nothing at the last
  // Of the games that wait for opponents outside the engine, the first so many are asked about.
  // That has no bearing on the result.
  int games_at_once = 1;
};

// Plays and studies the games from `first` up to `end`. Nothing but the student lasts from one such
// stage to the next, so it is all that a checkpoint needs. Returns the mean squared error of the
// leads, in units; the stage is cut short, and that is infinite, if training diverges.
double train_stage(Student& student, const Course& course, std::int64_t first, std::int64_t end,
                   int threads);

}  // namespace playout
