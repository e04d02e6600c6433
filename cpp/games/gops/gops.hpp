#pragma once

#include "core/hooks.hpp"
#include "games/gops/bots/features.hpp"
#include "games/gops/bots/greedy.hpp"
#include "games/gops/bots/heuristic.hpp"
#include "games/gops/bots/match.hpp"
#include "games/gops/bots/nash.hpp"
#include "games/gops/kernels/guests.hpp"
#include "games/gops/kernels/kernels.hpp"
#include "games/gops/kernels/skip_ahead.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

using Bots = BotList<Greedy, Match, Nash>;

}  // namespace playout::gops

namespace playout {

template <>
struct HeuristicOf<gops::Game> : std::type_identity<gops::Heuristic> {};
template <>
struct FeaturesOf<gops::Game> : std::type_identity<gops::Features> {};
template <>
struct KernelsOf<gops::Game> : std::type_identity<gops::Kernels> {};

static_assert(OftenSimultaneous<gops::Game>);
static_assert(ChecksActions<gops::Game>);
static_assert(MarksActions<gops::Game>);
static_assert(DrawsActions<gops::Game>);
static_assert(TellsLength<gops::Game>);
static_assert(ObservesFields<gops::Game>);
static_assert(ChecksCounts<gops::Game>);
static_assert(StopsBeforeLuck<gops::Game>);
static_assert(SetsSearchBudget<gops::Game>);
static_assert(KeysInformation<gops::Game>);
static_assert(ReadsHabits<gops::Game>);
static_assert(SolvesEndings<gops::Game>);
static_assert(SkipsAhead<gops::Game>);
static_assert(PlaysLanes<gops::Game>);
static_assert(PlaysWithGuests<gops::Game>);
static_assert(PlaysWorlds<gops::Game>);
static_assert(MovesInPlace<gops::Greedy, gops::Game>);

}  // namespace playout
