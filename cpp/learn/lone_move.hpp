// How a network judges the moves of a seat that moves alone.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "learn/appraiser.hpp"
#include "learn/shortlist.hpp"
#include "search/horizon.hpp"

namespace playout {

struct Candidate {
  Action action;
  Worth worth;
  float merit;
};
using Candidates = SmallList<Candidate, kMostShortlisted>;

constexpr bool has_more_merit(const Candidate& one, const Candidate& other) {
  return one.merit != other.merit ? one.merit > other.merit : one.action < other.action;
}

template <Game G>
class LoneMove {
  using State = typename G::State;

 public:
  // A game that cannot stop before its luck is judged in this many worlds, which is exact for a
  // coin and for most dice.
  static constexpr int kWorlds = 24;

  LoneMove(const G& game, const Heuristic<G>& heuristic, Appraiser<G>& appraiser)
      : game_(game), heuristic_(heuristic), appraiser_(appraiser) {}

  // Up to `width` of the actions, best first. It goes by what the seat can see of `state`.
  void judge(const State& state, int seat, Actions legal, int width, Rng& rng, Candidates& judged) {
    Shortlist actions;
    shortlist<G>(heuristic_, appraiser_, state, seat, legal, width, rng, actions);
    judged.clear();
    for (const Action action : actions) judged.push_back({action, {}, 0});
    if constexpr (StopsBeforeLuck<G>) {
      const Horizon turn(game_, state, 1);
      for (Candidate& one : judged) one = after_turn(state, seat, one.action, turn, width, rng);
    } else {
      average_over_worlds(state, seat, rng, judged);
    }
    std::ranges::sort(judged, has_more_merit);
  }

 private:
  static constexpr int kNarrowing = 8;  // of the shortlist, with each further decision of a turn

  // Like is compared with like: the seat finishes its turn, as well as it can, and nothing is
  // drawn.
  Candidate after_turn(State state, int seat, Action action, Horizon turn, int width, Rng& rng) {
    NoLuck no_luck;
    game_.apply(state, seat, action, no_luck);
    const bool is_over = game_.to_act(state) == 0;
    if (is_over || turn.is_reached(game_, state)) {
      const Worth worth = appraiser_(state, seat);
      const bool is_won = is_over && worth.share == 1;  // which outranks every hope
      return {action, worth, appraiser_.merit(worth) + static_cast<float>(is_won)};
    }
    width /= kNarrowing;
    Shortlist actions;
    list_follow_ups(state, seat, width, rng, actions);
    Candidate best{};
    for (const Action next : actions) {
      const Candidate one = after_turn(state, seat, next, turn, width, rng);
      if (next == actions[0] || one.merit > best.merit) best = one;
    }
    return {action, best.worth, best.merit};
  }

  // Out of line, so that its long lists are not on the stack once for each decision of a turn.
  [[gnu::noinline]] void list_follow_ups(const State& state, int seat, int width, Rng& rng,
                                         Shortlist& actions) const {
    if (width <= 1) return actions.push_back(sensible_policy(game_, heuristic_)(state, seat, rng));
    ActionList legal;
    game_.legal(state, seat, legal);
    shortlist<G>(heuristic_, appraiser_, state, seat, legal, width, rng, actions);
  }

  // What a move has led to in one world. In the next, it often leads to the same.
  struct Glimpse {
    std::uint64_t key = 0;
    Worth worth;
    bool is_certain = false;  // it is the same in all worlds
  };

  void look(State state, int seat, Action action, EvenLuck luck, Glimpse& last) {
    game_.apply(state, seat, action, luck);
    last.is_certain = !may_have_secrets(game_) && luck.first_outcomes() == 1;
    if constexpr (KeysInformation<G> &&
                  SizedAtRunTime<G>) {  // only there does a key hold the whole view
      const std::uint64_t key = heuristic_.information_key(state, seat);
      if (std::exchange(last.key, key) == key && game_.to_act(state) != 0) return;
    }
    last.worth = appraiser_(state, seat);
  }

  void average_over_worlds(const State& state, int seat, Rng& rng, Candidates& judged) {
    typename G::View view;
    write_view(game_, state, seat, view);
    std::array<Glimpse, kMostShortlisted> latest;
    int certain = 0;
    for (int world = 0; world < kWorlds; ++world) {
      const EvenLuck luck({rng.new_key()}, world, kWorlds);
      const State sampled = certain < judged.size() ? game_.sample(view, rng) : state;
      for (int index = 0; Candidate& one : judged) {
        Glimpse& last = latest[index++];
        if (!last.is_certain) {
          look(sampled, seat, one.action, luck, last);
          certain += last.is_certain;
        }
        one.worth = one.worth + last.worth;
      }
    }
    for (Candidate& one : judged) {
      one.worth = one.worth * (1.0F / kWorlds);
      one.merit = appraiser_.merit(one.worth);
    }
  }

  const G& game_;
  const Heuristic<G>& heuristic_;
  Appraiser<G>& appraiser_;
};

}  // namespace playout
