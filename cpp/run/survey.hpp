// A first look at a game, in a few games that are always the same.
#pragma once

#include "run/guides.hpp"

namespace playout {

// Of games between `random` bots.
struct Survey {
  double mean_moves = 0;
  int most_moves = 0;
  int ways_of_luck = 0;    // how many of 64 games differ, if the bots always draw the same numbers
  bool has_draws = false;  // of chance
  bool scores_cancel = true;  // they add up to 0
};

Survey survey_of(const Engine& engine);

// About what one game of training costs, in the inputs that a network reads. It is counted and not
// timed, so that every machine gets the same budget. The model may be untrained.
double training_work(const Engine& engine, const Model& model);

}  // namespace playout
