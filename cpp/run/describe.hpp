// A game's entry in the registry, and the members of its EngineBase.
#pragma once

#include <cassert>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "core/hooks.hpp"
#include "learn/view_features.hpp"
#include "run/engine_base.hpp"
#include "run/guided_bots.hpp"
#include "search/spread.hpp"

namespace playout {

template <Game G, BotFor<G>... Bots>
std::vector<BotInfo> describe_bots(BotList<Bots...> /*bots*/) {
  std::vector<BotInfo> bots{{.name = Bots::kName,
                             .summary = Bots::kSummary,
                             .version = Bots::kVersion,
                             .options = Bots::options(),
                             .takes_value = TakesValue<Bots, G>,
                             .advises = Advises<Bots, G>}...};
  add_guided_bots(Features<G>::kEfforts, bots);
  return bots;
}

template <BuiltInGame G, BotFor<G>... Bots>
const GameInfo& describe(BotList<Bots...> bots) {
  static const GameInfo info{
      .name = G::kName,
      .summary = G::kSummary,
      .rules_version = G::kRulesVersion,
      .options = G::options(),
      .bots = describe_bots<G>(bots),
      .efforts = Features<G>::kEfforts,
      .state_size = sizeof(typename G::State),
      .view_size = sizeof(typename G::View),
      .action_size = sizeof(typename G::ActionInfo),
      .view_fields = G::view_fields(),
      .action_fields = G::action_fields(),
      .make =
          [](const GameInfo& self, const Reader& options) {
            return on_hot_path(
                [&](auto path) { return make_engine<G>(path, BotList<Bots...>(), self, options); });
          },
  };
  return info;
}

template <Game G>
G make_game([[maybe_unused]] const GameInfo& info, const Reader& options) {
  if constexpr (BuiltInGame<G>) {
    return G(options);
  } else {
    return G(info, options);
  }
}

template <Game G>
EngineBase<G>::EngineBase(const GameInfo& info, const Reader& options)
    : EngineBase(info, make_game<G>(info, options)) {}

template <Game G>
EngineBase<G>::EngineBase(const GameInfo& info, const G& game)  // NOLINT(modernize-pass-by-value)
    : Engine({.state_size = info.state_size,
              .view_size = info.view_size,
              .has_secrets = may_have_secrets(game),
              .has_ratings = has_ratings<G>(Heuristic<G>(game)),
              .stops_before_luck = StopsBeforeLuck<G>}),
      game_(game),
      info_(info) {
  assert(game_.players() <= kMaxSeats && game_.action_count() <= kMaxActions);
}

template <Game G>
const GameInfo& EngineBase<G>::info() const {
  return info_;
}

template <Game G>
int EngineBase<G>::action_count() const {
  return game_.action_count();
}

template <Game G>
void EngineBase<G>::action_info(Action action, void* info) const {
  assert(action >= 0 && action < action_count());
  new (info) typename G::ActionInfo(game_.action_info(action));
}

template <Game G>
std::string EngineBase<G>::action_name(Action action) const {
  assert(action >= 0 && action < action_count());
  return game_.action_name(action);
}

template <Game G>
void EngineBase<G>::start(void* state, Tape& tape) const {
  put(game_.start(tape), state);
}

template <Game G>
void EngineBase<G>::apply(void* state, int seat, Action action, Tape& tape) const {
  assert(playout::is_legal(game_, typed(state), seat, action));
  game_.apply(typed(state), seat, action, tape);
}

template <Game G>
std::string EngineBase<G>::render(const void* state, int viewer) const {
  assert(viewer == kEveryone || (viewer >= 0 && viewer < game_.players()));
  return game_.render(typed(state), viewer);
}

template <Game G>
Value EngineBase<G>::write(const void* state) const {
  return game_.write(typed(state));
}

template <Game G>
void EngineBase<G>::read(const Reader& position, Chance& chance, void* state) const {
  put(game_.read(position, chance), state);
}

template <Game G>
float EngineBase<G>::spread() const {
  if (spread_ == 0) spread_ = spread_of(game_);
  return spread_;
}

template <Game G>
bool EngineBase<G>::adds_up(const void* view) const {
  if constexpr (ChecksCounts<G>) return game_.adds_up(*static_cast<const typename G::View*>(view));
  return can_sample(view);
}

template <Game G>
bool EngineBase<G>::can_sample([[maybe_unused]] const void* view) const {
  if constexpr (GuardsSampling<G>) {
    return game_.can_sample(*static_cast<const typename G::View*>(view));
  } else {
    return true;
  }
}

}  // namespace playout
