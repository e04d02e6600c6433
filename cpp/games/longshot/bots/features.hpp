// What a network is told of Long Shot: a part for each horse, and one for each player. The guess is
// the money that the sheets would bring if nobody acted again.
#pragma once

#include <optional>

#include "games/longshot/bots/race_odds.hpp"
#include "games/longshot/rules/rules.hpp"
#include "learn/description.hpp"

namespace playout::longshot {

class Features {
 public:
  static constexpr int kVersion = 1;  // raised when an input changes its meaning
  static constexpr int kWidth = 32;   // the moves that are judged at each decision
  static constexpr int kTrainingWidth = 16;
  static constexpr int kSearchPositions = 6000;  // these two are the defaults of `expert`
  static constexpr int kSearchDepth = 4;

  explicit Features(const Game& game) : game_(game) {}

  static float point_worth() { return 0.004F; }  // as a share of the win
  int describe(const State& state, int seat, Description& description);

 private:
  const Game& game_;
  Race race_;  // of the last position, since most moves leave it alone
  std::optional<RaceOdds> odds_;
};

}  // namespace playout::longshot
