// The actions that a network is asked about.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "learn/appraiser.hpp"
#include "search/favourites.hpp"

namespace playout {

inline constexpr int kMostShortlisted = 256;
using Shortlist = SmallList<Action, kMostShortlisted>;

// Actions that are much alike have one `family`, and neighbouring ids.
template <class G>
concept GroupsActions = requires {
  { Features<G>::family(Action{}) } -> std::same_as<int>;
};

// For a game without ratings: the network's first glance at each action, all in one world, in which
// the seats that move at the same time do so at random.
template <Game G>
[[gnu::noinline]] void rate_by_network(Appraiser<G>& appraiser, const typename G::State& state,
                                       int seat, Actions legal, Rng& rng,
                                       std::span<float> ratings) {
  const G& game = appraiser.game();
  typename G::View view;
  write_view(game, state, seat, view);
  auto world = World<G>::sample(game, view, rng);
  for (const int rival : Members(game.to_act(world.state) & ~bit(seat))) {
    if (!has(game.to_act(world.state), rival)) continue;
    world.apply(game, rival, random_action(game, world.state, rival, world.stream.moves));
  }
  for (int index = 0; const Action action : legal) {
    World<G> next = world;
    next.apply(game, seat, action);
    ratings[index++] = appraiser.merit(appraiser(next.state, seat));
  }
}

// Up to `width` of the actions, ascending: the best rated. No family takes more than its part of
// the places, since the ratings may be wrong about a whole family.
template <Game G>
void shortlist(const Heuristic<G>& heuristic, Appraiser<G>& appraiser,
               const typename G::State& state, int seat, Actions legal, int width, Rng& rng,
               Shortlist& kept) {
  const int count = static_cast<int>(legal.size());
  kept.clear();
  if (count <= width) {
    for (const Action action : legal) kept.push_back(action);
    return;
  }
  std::array<float, kMaxActions> ratings;
  if (!has_ratings<G>(heuristic)) {
    rate_by_network(appraiser, state, seat, legal, rng, ratings);
  } else if constexpr (RatesActions<G>) {
    heuristic.rate(state, seat, legal, std::span(ratings.data(), count));
  }
  SmallList<Rated, kMaxActions> rated;
  const auto keep_best = [&](int first, int most) {
    if (rated.size() - first <= most) return;
    std::nth_element(rated.begin() + first, rated.begin() + first + most, rated.end(),
                     [](Rated a, Rated b) { return is_better(a, b); });
    rated.shrink_to(first + most);
  };
  for (int index = 0, first = 0; index < count; ++index) {
    rated.push_back({ratings[index], legal[index]});
    if constexpr (GroupsActions<G>) {
      constexpr auto family = Features<G>::family;
      if (index + 1 < count && family(legal[index + 1]) == family(legal[index])) continue;
      keep_best(first, (width + 1) / 2);
      first = rated.size();
    }
  }
  keep_best(0, width);
  for (const Rated& one : rated) kept.push_back(one.action);
  std::ranges::sort(kept);
}

}  // namespace playout
