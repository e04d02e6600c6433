// Implements Engine for one game. The loops over moves live here, where the rules inline.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <string>

#include "bots/bots.hpp"
#include "bots/evaluate.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "run/engine.hpp"

namespace playout {

template <Game G, BotFor<G> B>
class BotOf final : public Bot {
 public:
  BotOf(const G& game, const Reader& options) : Bot(B::kName), game_(game), bot_(game_, options) {}

  Action choose(const void* view, Actions legal, Rng& rng) const override {
    return bot_(*static_cast<const typename G::View*>(view), legal, rng);
  }

 private:
  G game_;  // its own copy, to which the bot may refer
  B bot_;
};

template <Game G, BotFor<G>... Bots>
class EngineOf final : public Engine {
  using State = typename G::State;
  using View = typename G::View;

 public:
  explicit EngineOf(const Reader& options) : game_(options) {}

  static const GameInfo& game_info() {
    static const GameInfo info{
        .name = G::kName,
        .summary = G::kSummary,
        .rules_version = G::kRulesVersion,
        .options = G::options(),
        .bots = {BotInfo{Bots::kName, Bots::kSummary, Bots::kVersion, Bots::options()}...},
        .state_size = sizeof(State),
        .view_size = sizeof(View),
        .action_size = sizeof(typename G::ActionInfo),
        .view_fields = G::view_fields(),
        .action_fields = G::action_fields(),
        .make = [](const Reader& options) -> std::shared_ptr<Engine> {
          return std::make_shared<EngineOf>(options);
        },
    };
    return info;
  }

  const GameInfo& info() const override { return game_info(); }
  int players() const override { return game_.players(); }
  int action_count() const override { return game_.action_count(); }
  std::string action_name(Action action) const override { return game_.action_name(action); }

  void action_info(Action action, void* info) const override {
    new (info) typename G::ActionInfo(game_.action_info(action));
  }

  std::shared_ptr<Bot> make_bot(std::string_view name, const Reader& options) const override {
    std::shared_ptr<Bot> bot;
    ((bot = name == Bots::kName ? std::make_shared<BotOf<G, Bots>>(game_, options) : bot), ...);
    return bot;
  }

  void start(void* state, Chance& chance) const override { new (state) State(game_.start(chance)); }
  void start(void* state, Tape& tape) const override { new (state) State(game_.start(tape)); }
  Seats to_act(const void* state) const override { return game_.to_act(typed(state)); }
  Outcome outcome(const void* state) const override { return game_.outcome(typed(state)); }
  Value write(const void* state) const override { return game_.write(typed(state)); }

  void legal(const void* state, int seat, ActionList& actions) const override {
    game_.legal(typed(state), seat, actions);
  }

  void mark_legal(const void* state, int seat, std::uint8_t* __restrict mask) const override {
    if constexpr (ChecksActions<G>) {
      for (Action action = 0, count = game_.action_count(); action < count; ++action) {
        mask[action] = game_.is_legal(typed(state), seat, action);
      }
    } else {
      ActionList actions;
      game_.legal(typed(state), seat, actions);
      for (const Action action : actions) mask[action] = 1;
    }
  }

  void apply(void* state, int seat, Action action, Chance& chance) const override {
    game_.apply(typed(state), seat, action, chance);
  }

  bool try_apply(void* state, int seat, Action action, Chance& chance) const override {
    if (!is_legal(game_, typed(state), seat, action)) return false;
    game_.apply(typed(state), seat, action, chance);
    return true;
  }

  void apply(void* state, int seat, Action action, Tape& tape) const override {
    game_.apply(typed(state), seat, action, tape);
  }

  void observe(const void* state, int seat, void* view) const override {
    write_view(game_, typed(state), seat, *static_cast<View*>(view));
  }

  void sample(const void* view, Rng& rng, void* state) const override {
    new (state) State(game_.sample(*static_cast<const View*>(view), rng));
  }

  std::string render(const void* state, int viewer) const override {
    return game_.render(typed(state), viewer);
  }

  void read(const Reader& position, Chance& chance, void* state) const override {
    new (state) State(game_.read(position, chance));
  }

  void evaluate(const void* view, Actions actions, int playouts, Rng& rng,
                std::span<std::int64_t> shares) const override {
    add_playouts(game_, *static_cast<const View*>(view), actions, playouts, rng, shares);
  }

  [[gnu::flatten]] int advance(void* erased, Streams& streams,
                               const Lineup& lineup) const override {
    State& state = typed(erased);
    unsigned thoughts = 0;
    while (const Seats seats = game_.to_act(state)) {
      // Counted, so that the processor predicts the seat, and need not wait for `seats`.
      for (int seat = 0; seats >> seat != 0; ++seat) {
        if (!has(seats, seat)) continue;
        const Bot* bot = lineup.bots[seat];
        if (bot == nullptr) return seat;
        Action action = kNoAction;
        if (bot->is_random()) {
          Rng rng = streams.rng(seat);
          action = random_action(game_, state, seat, rng);
        } else {
          action = ask(*bot, state, seat, streams.rng(seat));
          if (action == kNoAction) return seat;
          if (++thoughts % 16 == 0) checkpoint();
        }
        streams.decided(seat);
        game_.apply(state, seat, action, streams.chance);
      }
    }
    return kGameOver;
  }

  int play(const Lineup& lineup, const Deals& deals, const Endpoints& ends,
           Columns& columns) const override {
    const bool outcomes_only = ends.from == nullptr && ends.final_views == nullptr;
    if (outcomes_only && play_lanes(lineup, deals, columns)) return deals.count;
    const bool all_random = std::all_of(lineup.bots.begin(), lineup.bots.begin() + players(),
                                        [](const Bot* bot) { return bot->is_random(); });
    for (int row = 0; row < deals.count; ++row) {
      Streams streams{{deal_key(deals.seed, deals.first + row)}, lineup.origins};
      State state = ends.from != nullptr ? typed(ends.from) : game_.start(streams.chance);
      if (all_random) {
        play_at_random(state, streams);
      } else if (advance(&state, streams, lineup) != kGameOver) {
        return row;
      }
      columns.set(row, game_.outcome(state), players());
      if (ends.final_views != nullptr) {
        observe(&state, 0, ends.final_views + (row * ends.view_stride));
      }
    }
    return deals.count;
  }

 private:
  static State& typed(void* state) { return *static_cast<State*>(state); }
  static const State& typed(const void* state) { return *static_cast<const State*>(state); }

  Action ask(const Bot& bot, const State& state, int seat, Rng rng) const {
    View view;
    write_view(game_, state, seat, view);
    ActionList legal;
    game_.legal(state, seat, legal);
    if (bot.function() == nullptr) return bot.choose(&view, legal, rng);
    const Action action = bot.function()(&view, legal.begin(), legal.size(), &rng);
    return is_legal(game_, state, seat, action) ? action : kNoAction;
  }

  // What `advance` does when every bot is `random`, with nothing else in the loop.
  // Flattened, because the compiler stops inlining in a file of this size.
  [[gnu::flatten]] void play_at_random(State& state, Streams& streams) const {
    while (const Seats seats = game_.to_act(state)) {
      for (const int seat : Members(seats)) {
        Rng rng = streams.rng(seat);
        streams.decided(seat);
        game_.apply(state, seat, random_action(game_, state, seat, rng), streams.chance);
      }
    }
  }

  bool play_lanes(const Lineup& lineup, const Deals& deals, Columns& columns) const {
    if constexpr (HasLanes<G>) {
      std::array<std::string_view, kMaxSeats> names;
      for (int seat = 0; seat < players(); ++seat) names[seat] = lineup.bots[seat]->name();
      return game_.play_lanes(Names(names).first(players()), deals, lineup.rotation, columns);
    }
    return false;
  }

  G game_;
};

template <Game G, class... Common, class... Own>
const GameInfo& describe(BotList<Common...> /*common*/, BotList<Own...> /*own*/) {
  return EngineOf<G, Common..., Own...>::game_info();
}

}  // namespace playout
