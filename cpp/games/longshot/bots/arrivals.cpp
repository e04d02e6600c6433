#include <algorithm>

#include "games/longshot/bots/race_odds.hpp"

namespace playout::longshot {

Arrivals all_arrivals() noexcept {
  Arrivals arrivals{};
  for (int marks = 0; marks <= kHorses; ++marks) {
    const double carried = std::min(marks, kHorses - 1) / double{kHorses};
    const double each_face = 1.0 / (kHorses * kMovementDie.size());
    std::array<double, kFinish + 1> arrived{1};  // by distance
    for (int round = 1, span = 0; span < kSpans; ++round) {
      for (int distance = kFinish; distance > 0; --distance) {
        double chance = (1 - carried - (1.0 / kHorses)) * arrived[distance];
        chance += carried * arrived[distance - 1];
        for (const int steps : kMovementDie) {
          chance += each_face * arrived[std::max(0, distance - steps)];
        }
        arrived[distance] = chance;
      }
      if (round < kSpanEnds[span]) continue;
      for (int distance = 0; distance <= kFinish; ++distance) {
        arrivals[marks][distance][span] = span + 1 < kSpans ? arrived[distance] : 1;
      }
      ++span;
    }
  }
  return arrivals;
}

const Arrivals kArrivals = all_arrivals();

}  // namespace playout::longshot
