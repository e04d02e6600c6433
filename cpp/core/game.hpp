// What a game is. Everything else in the engine is written once, over these concepts.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/chance.hpp"
#include "core/containers.hpp"
#include "core/fields.hpp"
#include "core/options.hpp"
#include "core/random.hpp"
#include "core/value.hpp"

namespace playout {

inline constexpr int kMaxSeats = 8;
inline constexpr int kMaxActions = 4096;
inline constexpr int kEveryone = -1;   // as a viewer: hide nothing
inline constexpr int kWholeWin = 840;  // splits evenly among any number of seats

using Action = std::int32_t;
using ActionList = SmallList<Action, kMaxActions>;
using Actions = std::span<const Action>;
using Seats = unsigned;  // a bit for each seat

constexpr bool contains(Actions actions, Action action) {
  return std::ranges::find(actions, action) != actions.end();
}

// The standings of a game, as if it ended now.
struct Outcome {
  std::array<std::int32_t, kMaxSeats> scores{};
  std::array<std::uint8_t, kMaxSeats> ranks{};  // 1 is first; equals share a rank
  std::int32_t length = 0;

  // Ranks the seats by anything comparable, highest first.
  template <class Merits>
  constexpr void rank_by(const Merits& merits, int players) {
    for (int seat = 0; seat < players; ++seat) {
      ranks[seat] = 1;
      for (int other = 0; other < players; ++other) ranks[seat] += merits[other] > merits[seat];
    }
  }

  // A seat's part of the win, out of kWholeWin.
  constexpr int share(int seat) const {
    return ranks[seat] == 1 ? kWholeWin / static_cast<int>(std::ranges::count(ranks, 1)) : 0;
  }
};

template <class Struct>
concept Plain = std::is_trivially_copyable_v<Struct> && std::is_default_constructible_v<Struct> &&
                alignof(Struct) <= alignof(std::uint64_t);

// A Game object holds the options; it is constant, and shared by all threads.
template <class G>
concept Game =
    Plain<typename G::State> && Plain<typename G::View> && Plain<typename G::ActionInfo> &&
    requires(const G game, typename G::State state, typename G::View view, const Reader& reader,
             Chance chance, Tape tape, Rng rng, ActionList legal, int seat, Action action) {
      { G::kName } -> std::convertible_to<std::string_view>;
      { G::kSummary } -> std::convertible_to<std::string_view>;
      { G::kRulesVersion } -> std::convertible_to<int>;  // raised when a seed's games change
      { G::options() } -> std::same_as<Options>;
      G(reader);  // from options that are checked and complete
      { game.players() } -> std::same_as<int>;

      // The rules. `legal` appends ascending ids; it and `apply` are called only for a seat that
      // is to act, and `apply` only with a legal action. Nobody is to act once the game is over.
      // Of seats that act at once, those that have not moved are all that is to act.
      { game.start(chance) } -> std::same_as<typename G::State>;
      { game.start(tape) } -> std::same_as<typename G::State>;
      { game.to_act(state) } -> std::same_as<Seats>;
      game.legal(state, seat, legal);
      game.apply(state, seat, action, chance);
      game.apply(state, seat, action, tape);
      { game.outcome(state) } -> std::same_as<Outcome>;

      // What a seat knows. `observe` gets a zeroed view with `seat` and `players` filled in.
      { view.seat } -> std::same_as<std::int32_t&>;
      { view.players } -> std::same_as<std::int32_t&>;
      { G::view_fields() } -> std::same_as<Fields>;
      game.observe(state, seat, view);
      { game.sample(view, rng) } -> std::same_as<typename G::State>;

      // For people. Names of actions are unique, also when `folded`.
      { game.action_count() } -> std::same_as<int>;
      { G::action_fields() } -> std::same_as<Fields>;
      { game.action_info(action) } -> std::same_as<typename G::ActionInfo>;
      { game.action_name(action) } -> std::same_as<std::string>;
      { game.render(state, seat) } -> std::same_as<std::string>;  // `seat` may be kEveryone
      // `read` refuses a state that is not safe to play on, and deals what was left out.
      { game.write(state) } -> std::same_as<Value::Map>;
      { game.read(reader, chance) } -> std::same_as<typename G::State>;
    };

// A bot is constant and shared too. It never sees the state.
template <class B, class G>
concept BotFor = requires(const B bot, const G game, const Reader& options, typename G::View view,
                          Actions legal, Rng rng) {
  { B::kName } -> std::convertible_to<std::string_view>;
  { B::kSummary } -> std::convertible_to<std::string_view>;
  { B::kVersion } -> std::convertible_to<int>;  // raised when its moves change
  { B::options() } -> std::same_as<Options>;
  B(game, options);
  { bot(view, legal, rng) } -> std::same_as<Action>;
};

// A game's folder lists its own bots as `using Bots = BotList<...>`.
template <class... Bots>
struct BotList {};

// Optional: a game's rules of thumb, for searches, which call them on sampled states.
// `rate` values each legal action, in points of score; `guided_action` is a quick, sensible move.
template <class G>
concept Guided = requires(const G game, const typename G::State state, int seat, Actions legal,
                          std::span<float> ratings, Rng rng) {
  game.rate(state, seat, legal, ratings);
  { game.guided_action(state, seat, rng) } -> std::same_as<Action>;
};

// The seat `steps` places after `seat`: where a view's arrays by player keep it.
constexpr int seat_after(int seat, int steps, int players) {
  return seat + steps < players ? seat + steps : seat + steps - players;
}

// Zeroes the padding too, so that equal views are equal bytes.
template <Game G>
void write_view(const G& game, const typename G::State& state, int seat, typename G::View& view) {
  // A small view is cleared in pieces, which become a few stores in place of a call.
  constexpr std::size_t kPiece = sizeof view <= 512 ? 16 : sizeof view;
  auto* const bytes = reinterpret_cast<std::byte*>(&view);
#pragma GCC unroll 32
  for (std::size_t done = 0; done < sizeof view; done += kPiece) {
    std::memset(bytes + done, 0, std::min(kPiece, sizeof view - done));
  }
  view.seat = seat;
  view.players = game.players();
  game.observe(state, seat, view);
}

// Optional: a game with few actions may answer for each id without making the list.
template <class G>
concept ChecksActions = requires(const G game, const typename G::State state, int seat) {
  { game.is_legal(state, seat, Action{}) } -> std::same_as<bool>;
};

// For any number at all.
template <Game G>
bool is_legal(const G& game, const typename G::State& state, int seat, Action action) {
  if constexpr (ChecksActions<G>) {
    return action >= 0 && action < game.action_count() && game.is_legal(state, seat, action);
  } else {
    ActionList legal;
    game.legal(state, seat, legal);
    return std::ranges::binary_search(legal, action);
  }
}

// legal[rng.below(len(legal))]. A game may find that very move without making the list.
template <Game G>
Action random_action(const G& game, const typename G::State& state, int seat, Rng& rng) {
  if constexpr (requires { game.random_action(state, seat, rng); }) {
    return game.random_action(state, seat, rng);
  } else {
    ActionList legal;
    game.legal(state, seat, legal);
    return legal[static_cast<int>(rng.below(legal.size()))];
  }
}

}  // namespace playout
