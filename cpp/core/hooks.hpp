// All that a game or a bot may offer beyond core/game.hpp. Each hook is optional, and is found by
// its concept, so assert the concepts that you mean to meet: a misspelt hook is silently unused.
#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>

#include "core/advice.hpp"
#include "core/columns.hpp"
#include "core/field_set.hpp"
#include "core/game.hpp"

namespace playout {

// ---- In the rules class: quicker ways to the same answers.

// Seats often act at once, so a rollout takes them all before it asks `to_act` again.
template <class G>
concept OftenSimultaneous = G::kOftenSimultaneous;

// For any id below `action_count`.
template <class G>
concept ChecksActions = requires(const G game, const typename G::State state, int seat) {
  { game.is_legal(state, seat, Action{}) } -> std::same_as<bool>;
};

// Sets the legal actions' places in a zeroed mask of `action_count` bytes.
template <class G>
concept MarksActions = requires(const G game, const typename G::State state, int seat,
                                std::uint8_t* mask) { game.mark_legal(state, seat, mask); };

// The very move that legal[rng.below(legal.size())] would be.
template <class G>
concept DrawsActions = requires(const G game, const typename G::State state, int seat, Rng rng) {
  { game.random_action(state, seat, rng) } -> std::same_as<Action>;
};

// The `length` of the outcome, without scoring the game.
template <class G>
concept TellsLength = requires(const G game, const typename G::State state) {
  { game.length(state) } -> std::same_as<int>;
};

// As `observe`, but only the wanted fields need be written, and only the arrays among them are
// zeroed beforehand.
template <class G>
concept ObservesFields =
    requires(const G game, const typename G::State state, int seat, typename G::View view,
             const FieldSet wanted) { game.observe(state, seat, view, wanted); };

template <Game G>
int length_of(const G& game, const typename G::State& state) {
  if constexpr (TellsLength<G>) {
    return game.length(state);
  } else {
    return game.outcome(state).length;
  }
}

// The fields that are not wanted may be left with anything in them.
template <Game G>
void write_fields(const G& game, const typename G::State& state, int seat, const FieldSet& wanted,
                  typename G::View& view) {
  if (wanted.is_empty()) return;
  if constexpr (ObservesFields<G>) {
    wanted.clear(&view);
    view.seat = seat;
    view.players = game.players();
    game.observe(state, seat, view, wanted);
  } else {
    write_view(game, state, seat, view);
  }
}

// For any number at all.
template <Game G>
bool is_legal(const G& game, const typename G::State& state, int seat, Action action) {
  assert(has(game.to_act(state), seat));
  if constexpr (ChecksActions<G>) {
    return action >= 0 && action < game.action_count() && game.is_legal(state, seat, action);
  } else {
    ActionList legal;
    game.legal(state, seat, legal);
    return std::ranges::binary_search(legal, action);
  }
}

template <Game G>
Action random_action(const G& game, const typename G::State& state, int seat, Rng& rng) {
  assert(has(game.to_act(state), seat));
  if constexpr (DrawsActions<G>) {
    return game.random_action(state, seat, rng);
  } else {
    ActionList legal;
    game.legal(state, seat, legal);
    return legal[static_cast<int>(rng.below(legal.size()))];
  }
}

// For a policy: a number for each action that means the same to every seat and under all options.
template <class G>
concept NumbersActions = requires(const G game, int seat) {
  { game.action_number(seat, Action{}) } -> std::same_as<int>;
  { game.action_numbers() } -> std::same_as<int>;
};

// False if all the samples of a view are the same, as when every seat sees the whole state.
template <Game G>
constexpr bool may_have_secrets([[maybe_unused]] const G& game) {
  if constexpr (requires { game.has_secrets(); }) {
    return game.has_secrets();
  } else {
    return true;
  }
}

// ---- In the rules class: checks of what users give.

// A row of views may have been changed by anyone. Each of its numbers is known to be in the range
// of its encoding, and this says whether `sample` and then `write` are safe on it. `read` checks
// the rest. A game needs it unless those ranges are enough.
template <class G>
concept GuardsSampling = requires(const G game, const typename G::View view) {
  { game.can_sample(view) } -> std::same_as<bool>;
};

// A model checks a row only by its ranges and by `can_sample`, or by this in its place, where the
// features need more than `sample` does. A row that fails gets the full check, which names a cause.
template <class G>
concept ChecksCounts = requires(const G game, const typename G::View view) {
  { game.adds_up(view) } -> std::same_as<bool>;
};

// ---- In the game's heuristic: its rules of thumb, which searches call on sampled states.
// It is a class made from the game, and NAME.hpp names it by specialising HeuristicOf.

struct NoHeuristic {
  explicit NoHeuristic(const Game auto& /*game*/) {}
};
template <class G>
struct HeuristicOf : std::type_identity<NoHeuristic> {};
template <class G>
using Heuristic = typename HeuristicOf<G>::type;

// `rate` values each legal action, in points of score. `rollout_action` is a quick, sensible move,
// for rollouts that would otherwise be random.
template <class G>
concept RatesActions = requires(const Heuristic<G> heuristic, const typename G::State state,
                                int seat, Actions legal, std::span<float> ratings, Rng rng) {
  heuristic.rate(state, seat, legal, ratings);
  { heuristic.rollout_action(state, seat, rng) } -> std::same_as<Action>;
};

// A heuristic that has those functions may yet say, with `has_ratings`, that its game has none.
template <Game G>
constexpr bool has_ratings([[maybe_unused]] const Heuristic<G>& heuristic) {
  if constexpr (requires { heuristic.has_ratings(); }) {
    return heuristic.has_ratings();
  } else {
    return RatesActions<G>;
  }
}

// Actions that are much alike have one `family`, and neighbouring ids. A shortlist by the ratings
// then keeps room for other families.
template <class G>
concept GroupsActions = requires {
  { Heuristic<G>::family(Action{}) } -> std::same_as<int>;
};

// The default number of iterations of `mcts`.
template <class G>
concept SetsSearchBudget = requires {
  { Heuristic<G>::kSearchIterations } -> std::convertible_to<int>;
};

// A well-mixed key, in place of a hash of the seat's view. States with one key share a node of the
// tree, so they must have the same legal actions.
template <class G>
concept KeysInformation =
    requires(const Heuristic<G> heuristic, const typename G::State state, int seat) {
      { heuristic.information_key(state, seat) } -> std::same_as<std::uint64_t>;
    };

// A guess at a seat's simultaneous move from its past play. It gives `mcts` the option `adapt`.
template <class G>
concept ReadsHabits =
    requires(const Heuristic<G> heuristic, const typename G::State state, int seat, Rng rng) {
      { heuristic.habitual_action(state, seat, rng) } -> std::same_as<Action>;
    };

// The share of the win that a seat can expect in a state, by the bot's model.
template <class G>
using ShareOf = std::function<double(const typename G::State& state, int seat)>;

// Perfect play, where that can be worked out at once, and elsewhere nothing. A search with a model
// follows it, and reviews need its win shares. Where the game goes on after the ending, `share_of`
// values that.
template <class G>
concept SolvesEndings = requires(const Heuristic<G> heuristic, const typename G::View view,
                                 Actions legal, ShareOf<G> share_of) {
  { heuristic.exact_advice(view, legal, share_of) } -> std::same_as<Advice>;
};

// ---- In the game's features: what a network is told of a state, in place of the view's fields.
// It is a class like learn/view_features.hpp, and NAME.hpp names it by specialising FeaturesOf.
// It must read only what the seat can see. Each thread has a copy, which may remember its work.

struct NoFeatures {};
template <class G>
struct FeaturesOf : std::type_identity<NoFeatures> {};
template <class G>
concept HasFeatures = !std::same_as<typename FeaturesOf<G>::type, NoFeatures>;

// Declared in the rules class. Given NoLuck, `apply` plays on to the end of the seat's turn without
// a draw, and shows nothing that was hidden. The features can then judge a move with no noise.
template <class G>
concept StopsBeforeLuck = HasFeatures<G> && G::kStopsBeforeLuck;

// ---- In a bot.

// What it thinks of each of the actions, given the generator with which it would move.
template <class B, class G>
concept Advises = requires(const B bot, const typename G::View view, Actions legal, Rng rng) {
  { bot.advise(view, legal, rng) } -> std::same_as<Advice>;
};

// For a review: the share of the win after each of a few different moves among `legal`, which costs
// about half a move of its own for each. Without this, the shares are taken from `advise`.
template <class B, class G>
concept MeasuresMoves = requires(const B bot, const typename G::View view, Actions legal, Rng rng) {
  { bot.measure(view, legal, /*moves=*/legal, rng) } -> std::same_as<Measures>;
};

// Makes its usual move, and appends to an empty list its opinion of each action that it might have
// played. Without this, recording what a bot thought costs a call of `advise` for each move.
template <class B, class G>
concept MovesAloud =
    requires(const B bot, const typename G::View view, Actions legal, Rng rng, Advice* opinions) {
      { bot(view, legal, rng, opinions) } -> std::same_as<Action>;
    };

// The move that it makes on the seat's view, and with `opinions` as for MovesAloud, but with no
// view written. So it must read only what the seat can see.
template <class B, class G>
concept MovesInPlace =
    requires(const B bot, const typename G::State state, int seat, Rng rng, Advice* opinions) {
      { bot.move_in(state, seat, rng, opinions) } -> std::same_as<Action>;
    };

// `kPolicy` says that it plays a policy which the engine or a kernel has built in, and may play in
// its place.
using PolicyId = int;
inline constexpr PolicyId kUnknownPolicy = 0;
inline constexpr PolicyId kUniformPolicy = 1;    // as `random_action`
inline constexpr PolicyId kFirstGamePolicy = 2;  // a game numbers its own from here

template <class B>
inline constexpr PolicyId kPolicyOf = kUnknownPolicy;
template <class B>
  requires requires { B::kPolicy; }
inline constexpr PolicyId kPolicyOf<B> = B::kPolicy;

// ---- In the game's kernels: faster ways to the very games that the rules would play. They are
// static functions of a class, which NAME.hpp names by specialising KernelsOf. Each returns false,
// with nothing changed, for a case that it does not know.

struct NoKernels {};
template <class G>
struct KernelsOf : std::type_identity<NoKernels> {};
template <class G>
using Kernels = typename KernelsOf<G>::type;

// Makes many uniformly random moves at once, all drawn from `rng`. Only the outcome is read
// afterwards, so it need keep nothing else.
template <class G>
concept SkipsAhead = requires(const G game, typename G::State state, Chance chance, Rng rng) {
  { Kernels<G>::skip_ahead(game, state, chance, rng) } -> std::same_as<bool>;
};

inline constexpr int kFewestInLanes = 12;  // games that pay for the empty lanes

// Is shown the state in which each row's game has ended, unless it is empty.
template <class State>
using Endings = std::function<void(int row, const State& state)>;

// Plays games side by side, with a policy for each seat: from the deal, or if `from` is not null
// from that unfinished state. core/lanes.hpp has tools for it.
template <class G>
concept PlaysLanes =
    requires(const G game, std::span<const PolicyId> policies, Deals deals, std::uint32_t rotation,
             const typename G::State* from, Columns columns, Endings<typename G::State> endings) {
      {
        Kernels<G>::play_lanes(game, policies, deals, rotation, from, columns, endings)
      } -> std::same_as<bool>;
    };

// Plays games from the deal, and calls `ask(state, seat, rng)` for each move of a policy that it
// does not know. It returns how many it has finished, and leaves the rest to the engine: those from
// the first game in which an answer is kNoAction, or from one before.
template <class G>
concept PlaysWithGuests =
    requires(const G game, std::span<const PolicyId> policies, Deals deals, std::uint32_t rotation,
             Action (*ask)(const typename G::State&, int, Rng&), Columns columns,
             Endings<typename G::State> endings) {
      {
        Kernels<G>::play_with_guests(game, policies, deals, rotation, ask, columns, endings)
      } -> std::same_as<int>;
    };

// Side by side again, for the worlds of a view, in which its seat takes the action and then all
// move at random. It knows every case.
template <class G>
concept PlaysWorlds =
    requires(const G game, const typename G::View view, const Worlds worlds, Columns columns) {
      Kernels<G>::play_worlds(game, view, Action{}, worlds, columns);
    };

// Whether that is quicker under this game's options. It is, unless the kernels say otherwise.
template <PlaysWorlds G>
bool worlds_pay(const G& game) {
  if constexpr (requires { Kernels<G>::worlds_pay(game); }) return Kernels<G>::worlds_pay(game);
  return true;
}

}  // namespace playout
