// A quick estimate of how a race will end.
#pragma once

#include <array>

#include "games/longshot/bots/numbers.hpp"
#include "games/longshot/rules/race.hpp"

namespace playout::longshot {

// Each free place goes to a racing horse with a chance in proportion to its strength, which is
// (pace / distance to go) to the fourth power.
struct Forecast {
  static constexpr float kOwnRolls = 13.0F / 6;  // steps in eight rounds, before any mark
  static constexpr float kLuck = 3;  // added to each distance: the last steps are the least sure

  Numbers position;
  Numbers pace;                         // steps in eight rounds
  Numbers distance;                     // with kLuck
  std::array<Numbers, kPlaces> chance;  // of each place
  Numbers unplaced;                     // the chance of none
  Numbers also_ran;                     // and of ending past the no-bet line all the same
  float rounds_left;

  explicit Forecast(const Race& race) {
    Packed times_marked = 0;
    for (const Horses card : race.marks) times_marked += kOnesOf[card];
    position = to_numbers(unpack(race.positions));
    pace = kOwnRolls + to_numbers(unpack(times_marked));
    distance = (kFinish + kLuck) - position;
    const Numbers rate = pace / distance;
    const Numbers strength = (rate * rate) * (rate * rate);
    unplaced = only(race.racing, all(1));
    for (int place = 0; place < race.finished; ++place) {
      chance[place] = only(bit(race.podium[place]), all(1));
    }
    for (int place = race.finished; place < kPlaces; ++place) {
      const Numbers claim = strength * unplaced;
      chance[place] = claim / (sum(claim) + (strength - claim));
      unplaced -= chance[place];
    }
    // The game lasts as long as the third horse takes. That one will have had some luck: 6, not 8.
    const Numbers& third = chance.back();
    rounds_left = 6 * sum(third * (float{kFinish} - position))[0] / sum(third * pace)[0];
    const Numbers beyond = position + (pace * (rounds_left / 8)) - (kNoBetLine - 0.5F);
    also_ran = unplaced * between(0, 0.5F + (beyond / (1 + (0.4F * rounds_left))), 1);
  }
};

}  // namespace playout::longshot
