// How a race will end, more exactly than Forecast and at ten times its cost.
//
// A horse's time to the finish has an exact distribution, as long as no mark is added and nobody
// moves it. The horses are taken to be independent.
#pragma once

#include <array>

#include "games/longshot/rules/race.hpp"

namespace playout::longshot {

// Rounds are gathered into spans, which grow longer, and the last has no end.
inline constexpr int kSpans = 24;
inline constexpr std::array<int, kSpans> kSpanEnds{1,  2,  3,  4,  5,  6,  7,  8,  10, 12, 14, 16,
                                                   18, 20, 22, 24, 27, 30, 33, 36, 40, 45, 52, 64};
using BySpan = std::array<float, kSpans>;

// By the cards that mark a horse, and by a distance: the chance that it has gone so far when each
// span ends.
using Arrivals = std::array<std::array<BySpan, kFinish + 1>, kHorses + 1>;
Arrivals all_arrivals() noexcept;
extern const Arrivals kArrivals;

struct RaceOdds {
  explicit RaceOdds(const Race& race);

  ByHorse<int> times_marked{};
  std::array<ByHorse<float>, kPlaces> chance{};  // of each place
  ByHorse<float> also_ran{};                     // of none, but past the no-bet line
  float rounds_left = 0;
};

}  // namespace playout::longshot
