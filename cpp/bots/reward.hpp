// What a finished game is worth to a search: the win, blended with the margin.
#pragma once

#include <cmath>
#include <cstdlib>

#include "core/game.hpp"

namespace playout {

// A seat's lead over its best rival. The ranks give the sign, in case low scores win.
inline int margin_of(const Outcome& outcome, int seat, int players) {
  int rival = seat_after(seat, 1, players);
  for (int other = 0; other < players; ++other) {
    if (other != seat && outcome.ranks[other] < outcome.ranks[rival]) rival = other;
  }
  const int gap = std::abs(outcome.scores[seat] - outcome.scores[rival]);
  return outcome.ranks[seat] == 1 ? gap : -gap;
}

// From 0 to 1. A win alone is one bit, and a margin says much more about the move that led to it.
class Reward {
 public:
  // `spread` is the standard deviation of the margins that can still come about.
  Reward(int players, float spread) : players_(players), scale_(1 + (kSpreads * spread)) {}

  float operator()(const Outcome& outcome, int seat) const {
    const float lead = of_points(static_cast<float>(margin_of(outcome, seat, players_)));
    return (kWinPart / kWholeWin * static_cast<float>(outcome.share(seat))) +
           ((1 - kWinPart) * (0.5F + lead));
  }

  // From -1/2 to 1/2: each further point counts for less.
  float of_points(float points) const {
    return 0.5F * points / std::sqrt((points * points) + (scale_ * scale_));
  }

 private:
  static constexpr float kWinPart = 0.1F;
  static constexpr float kSpreads = 2;

  int players_;
  float scale_;
};

}  // namespace playout
