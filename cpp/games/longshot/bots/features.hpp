// What a network is told of Long Shot: a part for each horse, and one for each player. The guess is
// the money that the sheets would bring if nobody acted again.
#pragma once

#include <optional>

#include "games/longshot/bots/heuristic.hpp"
#include "games/longshot/bots/race_odds.hpp"
#include "games/longshot/rules/rules.hpp"
#include "learn/efforts.hpp"
#include "learn/move_description.hpp"

namespace playout::longshot {

inline constexpr int kAbilities = kAbilityNames.size();

class Features {
 public:
  static constexpr int kVersion = 1;  // raised when an input changes its meaning
  static constexpr Efforts kEfforts{.width = 32,
                                    .positions = 18'000,
                                    .depth = 8,
                                    .pickiness = 2,
                                    .caution = 0.5F,
                                    .training_width = 16};

  explicit Features(const Game& game) : game_(game), heuristic_(game) {}

  static float point_worth() { return 0.004F; }  // as a share of the win
  int describe(const State& state, int seat, Description& description);
  PolicyShape describe_moves(const State& state, int seat, Actions moves,
                             MoveDescription& description);

 private:
  const RaceOdds& odds_of(const Race& race) {
    if (!odds_ || race != race_) odds_.emplace(race_ = race);
    return *odds_;
  }

  const Game& game_;
  Heuristic heuristic_;
  Race race_;  // of the last position, since most moves leave it alone
  std::optional<RaceOdds> odds_;
};

}  // namespace playout::longshot
