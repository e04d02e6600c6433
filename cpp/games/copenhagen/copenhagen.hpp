#pragma once

#include "core/hooks.hpp"
#include "games/copenhagen/bots/features.hpp"
#include "games/copenhagen/bots/greedy.hpp"
#include "games/copenhagen/bots/heuristic.hpp"
#include "games/copenhagen/kernels/kernels.hpp"
#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {

using Bots = BotList<Greedy>;

}  // namespace playout::copenhagen

namespace playout {

template <>
struct HeuristicOf<copenhagen::Game> : std::type_identity<copenhagen::Heuristic> {};
template <>
struct FeaturesOf<copenhagen::Game> : std::type_identity<copenhagen::Features> {};
template <>
struct KernelsOf<copenhagen::Game> : std::type_identity<copenhagen::Kernels> {};

static_assert(DrawsActions<copenhagen::Game>);
static_assert(ChecksActions<copenhagen::Game>);
static_assert(TellsLength<copenhagen::Game>);
static_assert(ObservesFields<copenhagen::Game>);
static_assert(GuardsSampling<copenhagen::Game>);
static_assert(StopsBeforeLuck<copenhagen::Game>);
static_assert(SetsSearchBudget<copenhagen::Game>);
static_assert(KeysInformation<copenhagen::Game>);
static_assert(RatesActions<copenhagen::Game>);
static_assert(GroupsActions<copenhagen::Game>);
static_assert(PlaysLanes<copenhagen::Game>);
static_assert(PlaysWorlds<copenhagen::Game>);
static_assert(MovesInPlace<copenhagen::Greedy, copenhagen::Game>);

}  // namespace playout
