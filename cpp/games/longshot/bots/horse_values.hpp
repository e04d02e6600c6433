#pragma once

#include "games/longshot/bots/race_odds.hpp"
#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {

// What each horse can be expected to bring, under these odds.
struct HorseValues {
  HorseValues(const Game& game, const RaceOdds& odds) {
    for (int horse = 0; horse < kHorses; ++horse) {
      payout[horse] = odds.also_ran[horse];
      for (int place = 0; place < kPlaces; ++place) {
        const float chance = odds.chance[place][horse];
        payout[horse] += chance * game.stable()[horse].odds[place];
        purse[horse] += chance * kPurse[place];
        placed[horse] += chance;
      }
    }
  }

  ByHorse<float> payout{};  // of a $1 bet
  ByHorse<float> purse{};
  ByHorse<float> placed{};
};

}  // namespace playout::longshot
