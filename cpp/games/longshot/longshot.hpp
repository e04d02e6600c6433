#pragma once

#include "core/hooks.hpp"
#include "games/longshot/bots/features.hpp"
#include "games/longshot/bots/greedy.hpp"
#include "games/longshot/bots/heuristic.hpp"
#include "games/longshot/kernels/kernels.hpp"
#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {

using Bots = BotList<Greedy>;

}  // namespace playout::longshot

namespace playout {

template <>
struct HeuristicOf<longshot::Game> : std::type_identity<longshot::Heuristic> {};
template <>
struct FeaturesOf<longshot::Game> : std::type_identity<longshot::Features> {};
template <>
struct KernelsOf<longshot::Game> : std::type_identity<longshot::Kernels> {};

static_assert(MarksActions<longshot::Game>);
static_assert(DrawsActions<longshot::Game>);
static_assert(ChecksActions<longshot::Game>);
static_assert(TellsLength<longshot::Game>);
static_assert(ObservesFields<longshot::Game>);
static_assert(GuardsSampling<longshot::Game>);
static_assert(StopsBeforeLuck<longshot::Game>);
static_assert(SetsSearchBudget<longshot::Game>);
static_assert(RatesActions<longshot::Game>);
static_assert(PlaysLanes<longshot::Game>);
static_assert(PlaysWorlds<longshot::Game>);
static_assert(MovesInPlace<longshot::Greedy, longshot::Game>);

}  // namespace playout
