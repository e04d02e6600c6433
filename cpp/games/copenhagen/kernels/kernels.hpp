#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>

#include "core/cpu_path.hpp"
#include "core/hooks.hpp"
#include "games/copenhagen/rules/rules.hpp"
#include "search/world.hpp"

namespace playout::copenhagen {

// A game in which all move at random.
struct RandomGame {
  State state;
  Chance chance;
  ByPlayer<std::uint64_t> decisions{};  // where each seat draws next; or, in the first, all seats
};

struct RandomGames {
  int count;
  bool share_a_stream;
  std::function<void(int row, RandomGame& game)> begin;
};

// queues.hot.cpp
void play_in_queues(const Game& game, const RandomGames& games, Columns& columns,
                    const Endings<State>& endings);

struct Kernels {
  static bool play_lanes(const Game& game, std::span<const PolicyId> policies, const Deals& deals,
                         std::uint32_t rotation, const State* from, Columns& columns,
                         const Endings<State>& endings) {
    if (std::ranges::count(policies, kUniformPolicy) != game.players()) return false;
    if (deals.count < kFewestInLanes) return false;
    if (kVectorBytes < 32 && game.rules() == Rules::kEndCard) return false;  // 5 % slower there
    ByPlayer<std::uint64_t> origins{};
    for (int seat = 0; seat < kMaxPlayers; ++seat) origins[seat] = seat_origin(rotation, seat);
    const auto begin = [&](int row, RandomGame& one) {
      one.chance = {deal_key(deals.seed, deals[row])};
      one.decisions = origins;
      one.state = from != nullptr ? *from : game.start(one.chance);
    };
    play_in_queues(game, {deals.count, false, begin}, columns, endings);
    return true;
  }

  // Each action samples the worlds anew, which a game as short as `end_card`'s does not repay.
  static bool worlds_pay(const Game& game) { return game.rules() == Rules::kRace; }

  static void play_worlds(const Game& game, const View& view, Action action, const Worlds& worlds,
                          Columns& columns) {
    const auto begin = [&](int row, RandomGame& one) {
      auto world = World<Game>::with_key(game, view, worlds.keys[row]);
      world.apply(game, view.seat, action);
      one = {world.state, world.stream.chance, {world.stream.moves.position()}};
    };
    play_in_queues(game, {worlds.count, true, begin}, columns, {});
  }
};

}  // namespace playout::copenhagen
