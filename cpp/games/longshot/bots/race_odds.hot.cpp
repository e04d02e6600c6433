#include "games/longshot/bots/race_odds.hpp"

#include <algorithm>
#include <cstring>

#include "games/longshot/bots/numbers.hpp"

namespace playout::longshot {
namespace {

// Here a vector holds eight spans. These are the chances that 0, 1 and 2 of some horses are home.
struct Home {
  Numbers none = all(1);
  Numbers one{};
  Numbers two{};

  Home with(Numbers home) const {
    const Numbers out = 1 - home;
    return {none * out, (one * out) + (none * home), (two * out) + (one * home)};
  }
  Home with(const Home& others) const {
    return {none * others.none, (one * others.none) + (none * others.one),
            (two * others.none) + (one * others.one) + (none * others.two)};
  }
  Numbers exactly(int count) const { return count == 0 ? none : count == 1 ? one : two; }
};

Numbers at_ends(const BySpan& chances, int first) {
  Numbers numbers;
  std::memcpy(&numbers, &chances[first], sizeof numbers);
  return numbers;
}

Numbers at_starts(const BySpan& chances, int first) {
  if (first > 0) return at_ends(chances, first - 1);
  return __builtin_shufflevector(at_ends(chances, 0), Numbers{}, 8, 0, 1, 2, 3, 4, 5, 6);
}

}  // namespace

RaceOdds::RaceOdds(const Race& race) {
  Packed marked = 0;
  for (const Horses card : race.marks) marked += kOnesOf[card];
  for (int horse = 0; horse < kHorses; ++horse)
    times_marked[horse] = (marked >> (8 * horse)) & 0xff;
  for (int place = 0; place < race.finished; ++place) chance[place][race.podium[place]] = 1;
  if (race.is_decided()) {
    for (const int horse : Members(race.racing & race.past_the_line())) also_ran[horse] = 1;
    return;
  }
  const auto arrival = [&](int horse, int goal) -> const BySpan& {
    return kArrivals[times_marked[horse]][std::max(0, goal - race.position(horse))];
  };
  const int open = kPlaces - race.finished;
  std::array<ByHorse<Numbers>, kPlaces> takes{};  // the first, second and third of the open places
  ByHorse<Numbers> runs_on{};
  Numbers rounds{};
  for (int first = 0; first < kSpans; first += kHorses) {
    ByHorse<Numbers> arrives;  // within the span
    ByHorse<Numbers> is_home;  // at its middle
    ByHorse<Home> lower;
    Home home;
    for (const int horse : Members(race.racing)) {
      const Numbers before = at_starts(arrival(horse, kFinish), first);
      arrives[horse] = at_ends(arrival(horse, kFinish), first) - before;
      is_home[horse] = before + (0.5F * arrives[horse]);
      lower[horse] = home;
      home = home.with(is_home[horse]);
    }
    Home higher;
    Numbers ends{};  // the chance that the race is decided within the span
    for (unsigned rest = race.racing; rest != 0; rest &= ~bit(highest(rest))) {
      const int horse = highest(rest);
      const Home others = lower[horse].with(higher);
      for (int place = 0; place < open; ++place) {
        takes[place][horse] += arrives[horse] * others.exactly(place);
      }
      ends += arrives[horse] * others.exactly(open - 1);
      higher = higher.with(is_home[horse]);
    }
    for (const int horse : Members(race.racing)) {
      const Numbers short_of_finish = 1.001F - at_ends(arrival(horse, kFinish), first);
      const Numbers short_of_line = 1 - at_ends(arrival(horse, kNoBetLine), first);
      runs_on[horse] += ends * (1 - (short_of_line / short_of_finish));
    }
    Integers span_ends;
    std::memcpy(&span_ends, &kSpanEnds[first], sizeof span_ends);
    rounds += ends * to_numbers(span_ends);
  }
  // Horses that arrive in one span make the chances of a place add up to a little less or more.
  float total = 0;
  for (int place = 0; place < open; ++place) {
    ByHorse<float>& of_place = chance[race.finished + place];
    total = 1e-9F;
    for (const int horse : Members(race.racing))
      total += of_place[horse] = sum(takes[place][horse])[0];
    for (float& one : of_place) one /= total;
  }
  rounds_left = sum(rounds)[0] / total;
  for (const int horse : Members(race.racing)) {
    const float unplaced = 1 - chance[0][horse] - chance[1][horse] - chance[2][horse];
    also_ran[horse] = std::max(0.0F, unplaced) * sum(runs_on[horse])[0] / total;
  }
}

}  // namespace playout::longshot
