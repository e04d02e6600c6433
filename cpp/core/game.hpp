// What a game is. Everything else in the engine is written once, over these concepts.
// core/hooks.hpp has all that a game may add.
#pragma once

#include <algorithm>
#include <cassert>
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
#include "core/outcome.hpp"
#include "core/random.hpp"
#include "core/value.hpp"

namespace playout {

inline constexpr int kMaxActions = 4096;
inline constexpr int kEveryone = -1;  // as a viewer: hide nothing
inline constexpr int kGameOver = -1;  // in place of the seat to act

using Action = std::int32_t;
using ActionList = SmallList<Action, kMaxActions>;
using Actions = std::span<const Action>;

inline constexpr Action kNoAction = -1;

constexpr bool contains(Actions actions, Action action) {
  return std::ranges::find(actions, action) != actions.end();
}

template <class Struct>
concept Plain = std::is_trivially_copyable_v<Struct> && std::is_default_constructible_v<Struct> &&
                alignof(Struct) <= alignof(std::uint64_t);

// Its states and views are plain bytes too, but only the first so many are in use, or even exist.
template <class G>
concept SizedAtRunTime = requires(const G game) {
  { game.view_size() } -> std::same_as<std::size_t>;
};

// A Game object holds the options; it is constant, and shared by all threads.
template <class G>
concept Game = (SizedAtRunTime<G> || (Plain<typename G::State> && Plain<typename G::View>)) &&
               Plain<typename G::ActionInfo> &&
               requires(const G game, typename G::State state, typename G::View view,
                        const Reader& reader, Chance chance, Tape tape, EvenLuck luck, Rng rng,
                        ActionList legal, int seat, Action action) {
                 { game.players() } -> std::same_as<int>;

                 // The rules. `legal` appends ascending ids; it and `apply` are called only for a
                 // seat that is to act, and `apply` only with a legal action. Nobody is to act once
                 // the game is over. Of seats that act at once, those that have not moved are all
                 // that is to act.
                 { game.start(chance) } -> std::same_as<typename G::State>;
                 { game.start(tape) } -> std::same_as<typename G::State>;
                 { game.to_act(state) } -> std::same_as<Seats>;
                 game.legal(state, seat, legal);
                 game.apply(state, seat, action, chance);
                 game.apply(state, seat, action, tape);
                 game.apply(state, seat, action, luck);
                 { game.outcome(state) } -> std::same_as<Outcome>;

                 // What a seat knows. `observe` gets a zeroed view with `seat` and `players` filled
                 // in.
                 { view.seat } -> std::same_as<std::int32_t&>;
                 { view.players } -> std::same_as<std::int32_t&>;
                 { game.view_fields() } -> std::same_as<Fields>;
                 game.observe(state, seat, view);
                 { game.sample(view, rng) } -> std::same_as<typename G::State>;

                 // For people. Names of actions are unique, also when `folded`.
                 { game.action_count() } -> std::same_as<int>;
                 { game.action_info(action) } -> std::same_as<typename G::ActionInfo>;
                 { game.action_name(action) } -> std::same_as<std::string>;
                 {
                   game.render(state, seat)
                 } -> std::same_as<std::string>;  // `seat` may be kEveryone
                 // `read` refuses a state that is not safe to play on, and deals what was left out.
                 { game.write(state) } -> std::same_as<Value::Map>;
                 { game.read(reader, chance) } -> std::same_as<typename G::State>;
               };

// One that is written in C++. The others are all foreign::Game.
template <class G>
concept BuiltInGame = Game<G> && requires(const Reader& options) {
  { G::kName } -> std::convertible_to<std::string_view>;
  { G::kSummary } -> std::convertible_to<std::string_view>;
  { G::kRulesVersion } -> std::convertible_to<int>;  // raised when a seed's games change
  { G::options() } -> std::same_as<Options>;
  { G::view_fields() } -> std::same_as<Fields>;
  { G::action_fields() } -> std::same_as<Fields>;
  G(options);  // which are checked and complete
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

// The seat `steps` places after `seat`: where a view's arrays by player keep it.
constexpr int seat_after(int seat, int steps, int players) {
  assert(seat >= 0 && seat < players && steps >= 0 && steps <= players);
  return seat + steps < players ? seat + steps : seat + steps - players;
}

template <Game G>
constexpr std::size_t view_size_of([[maybe_unused]] const G& game) {
  if constexpr (SizedAtRunTime<G>) {
    return game.view_size();
  } else {
    return sizeof(typename G::View);
  }
}

// Zeroes the padding too, so that equal views are equal bytes.
template <Game G>
void write_view(const G& game, const typename G::State& state, int seat, typename G::View& view) {
  assert(seat >= 0 && seat < game.players());
  auto* const bytes = reinterpret_cast<std::byte*>(&view);
  if constexpr (sizeof view <= 512) {
    // A small view is cleared in pieces, which become a few stores in place of a call.
    constexpr std::size_t kPiece = 16;
#pragma GCC unroll 32
    for (std::size_t done = 0; done < sizeof view; done += kPiece) {
      std::memset(bytes + done, 0, std::min(kPiece, sizeof view - done));
    }
  } else {
    std::memset(bytes, 0, view_size_of(game));
  }
  view.seat = seat;
  view.players = game.players();
  game.observe(state, seat, view);
}

}  // namespace playout
