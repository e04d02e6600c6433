// Which actions to consider when there is no time for all.
#pragma once

#include <algorithm>
#include <cassert>
#include <vector>

#include "core/hooks.hpp"
#include "search/world.hpp"

namespace playout {

struct Rated {
  float rating;
  Action action;
};

constexpr bool is_better(Rated one, Rated other) {
  return one.rating != other.rating ? one.rating > other.rating : one.action < other.action;
}

// Up to `most` of the actions: the best rated, best first. Without ratings, any, all rated 0.
template <Game G>
std::vector<Rated> favourites(const Heuristic<G>& heuristic, const World<G>& world, int seat,
                              Actions legal, int most) {
  assert(!legal.empty() && most > 0);
  const int count = static_cast<int>(legal.size());
  const int kept = std::min(most, count);
  std::vector<Rated> rated(count);
  for (int index = 0; index < count; ++index) rated[index].action = legal[index];
  if (has_ratings<G>(heuristic)) {
    std::vector<float> ratings(count);
    if constexpr (RatesActions<G>) heuristic.rate(world.state, seat, legal, ratings);
    for (int index = 0; index < count; ++index) rated[index].rating = ratings[index];
    std::ranges::partial_sort(rated, rated.begin() + kept,
                              [](Rated a, Rated b) { return is_better(a, b); });
  } else if (kept < count) {
    Rng rng = world.stream.moves;
    for (int index = 0; index < kept; ++index) {
      std::swap(rated[index], rated[index + rng.below(count - index)]);
    }
  }
  rated.resize(kept);
  return rated;
}

}  // namespace playout
