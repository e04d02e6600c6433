// The part of a game's Engine that is compiled for each processor path. The rules inline here.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/hooks.hpp"
#include "core/interrupt.hpp"
#include "learn/learner_of.hpp"
#include "run/bot_of.hpp"
#include "run/compiled.hpp"
#include "run/engine_base.hpp"
#include "search/flat_monte_carlo.hpp"
#include "search/information_key.hpp"
#include "search/rollout.hpp"

namespace playout {

// Where the bots of one game are shown their views, with what a compiled one needs before it.
template <Game G>
struct ShownView {
  ShownView(const Engine& engine, const void* state) : header{&engine, &loans, state, {}, 0} {}

  Loans loans;
  ViewHeader header;
  typename G::View view;
};

template <Game G>
Action ask_compiled(const G& game, const CompiledMove& bot, const typename G::State& state,
                    int seat, Rng& rng, ShownView<G>& shown) {
  write_fields(game, state, seat, bot.reads, shown.view);
  ActionList legal;
  if (bot.reads_legal) game.legal(state, seat, legal);
  shown.header.seat = seat;
  const Action action = bot.function(&shown.view, legal.begin(), legal.size(), &rng, bot.options);
  shown.loans.end();
  if constexpr (!BuiltInGame<G>) rethrow_interruption();  // before more machine code runs
  if (is_legal(game, state, seat, action)) return action;
  rethrow_interruption();
  return kNoAction;
}

// The bot's move, or kNoAction if it fails. `opinions` may be null.
template <Game G>
Action move_of(const G& game, const Bot& bot, const typename G::State& state, int seat, Rng& rng,
               ShownView<G>& shown, Advice* opinions) {
  if (bot.compiled() != nullptr)
    return ask_compiled(game, *bot.compiled(), state, seat, rng, shown);
  if (bot.moves_in_place()) return bot.choose_in(&state, seat, rng, opinions);
  write_view(game, state, seat, shown.view);
  ActionList legal;
  game.legal(state, seat, legal);
  return opinions == nullptr ? bot.choose(&shown.view, seat, legal, rng)
                             : bot.choose_aloud(&shown.view, seat, legal, rng, *opinions);
}

// Each seat's own bot. It stops at one that moves from outside the engine, or that fails.
template <Game G>
class LineupPolicy {
 public:
  static constexpr bool kMayStop = true;

  LineupPolicy(const G& game, const Lineup& lineup, ShownView<G>& shown)
      : game_(game), lineup_(lineup), shown_(shown) {}

  Action operator()(const typename G::State& state, int seat, Rng& rng) {
    const Bot* bot = lineup_.bots[seat];
    if (bot == nullptr) return kNoAction;
    if (bot->policy() == kUniformPolicy) return random_action(game_, state, seat, rng);
    const Action action = move_of(game_, *bot, state, seat, rng, shown_, nullptr);
    if (++asked_ % 16 == 0) checkpoint();
    return action;
  }

 private:
  const G& game_;
  const Lineup& lineup_;
  ShownView<G>& shown_;
  unsigned asked_ = 0;
};

// The seats of `random`, which need none of what other bots are shown. It stops at the others.
template <Game G>
struct WhileUniform {
  static constexpr bool kMayStop = true;
  const G& game;
  const Lineup& lineup;

  Action operator()(const typename G::State& state, int seat, Rng& rng) const {
    const Bot* bot = lineup.bots[seat];
    const bool is_uniform = bot != nullptr && bot->policy() == kUniformPolicy;
    return is_uniform ? random_action(game, state, seat, rng) : kNoAction;
  }
};

// The loops over moves are flattened, because the compiler stops inlining in a file of this size.
template <Game G, BotFor<G>... Bots>
class EngineOf final : public EngineBase<G> {
  using Base = EngineBase<G>;
  using State = typename G::State;
  using View = typename G::View;
  using Base::game_;
  using Base::put;
  using Base::typed;

 public:
  using Base::apply;
  using Base::Base;
  using Base::start;

  int players() const override { return game_.players(); }

  std::shared_ptr<Bot> make_bot(std::string_view name, const Reader& options,
                                const std::optional<CompiledValue>& value) const override {
    std::shared_ptr<Bot> bot;
    ((bot = name == Bots::kName ? std::make_shared<BotOf<G, Bots>>(game_, options, value) : bot),
     ...);
    assert(bot != nullptr);
    return bot;
  }

  std::shared_ptr<const Learner> make_learner() const override {
    return std::make_shared<LearnerOf<G>>(game_);
  }

  void start(void* state, Chance& chance) const override { put(game_.start(chance), state); }
  Seats to_act(const void* state) const override { return game_.to_act(typed(state)); }
  int length(const void* state) const override { return length_of(game_, typed(state)); }
  Outcome outcome(const void* state) const override { return game_.outcome(typed(state)); }

  void legal(const void* state, int seat, ActionList& actions) const override {
    assert(has(to_act(state), seat));
    game_.legal(typed(state), seat, actions);
  }

  void mark_legal(const void* state, int seat, std::uint8_t* __restrict mask) const override {
    assert(has(to_act(state), seat));
    if constexpr (MarksActions<G>) {
      game_.mark_legal(typed(state), seat, mask);
    } else {
      ActionList actions;
      game_.legal(typed(state), seat, actions);
      for (const Action action : actions) mask[action] = 1;
    }
  }

  void apply(void* state, int seat, Action action, Chance& chance) const override {
    assert(is_legal(state, seat, action));
    game_.apply(typed(state), seat, action, chance);
  }

  void apply(void* state, int seat, Action action, EvenLuck& luck) const override {
    assert(is_legal(state, seat, action));
    game_.apply(typed(state), seat, action, luck);
  }

  void apply_before_luck([[maybe_unused]] void* state, [[maybe_unused]] int seat,
                         [[maybe_unused]] Action action) const override {
    assert(StopsBeforeLuck<G> && is_legal(state, seat, action));
    if constexpr (StopsBeforeLuck<G>) {
      NoLuck no_luck;
      game_.apply(typed(state), seat, action, no_luck);
    }
  }

  bool is_legal(const void* state, int seat, Action action) const override {
    return playout::is_legal(game_, typed(state), seat, action);
  }

  bool try_apply(void* state, int seat, Action action, Chance& chance) const override {
    if (!is_legal(state, seat, action)) return false;
    game_.apply(typed(state), seat, action, chance);
    return true;
  }

  void observe(const void* state, int seat, void* view) const override {
    write_view(game_, typed(state), seat, *static_cast<View*>(view));
  }

  void sample(const void* view, Rng& rng, void* state) const override {
    put(game_.sample(*static_cast<const View*>(view), rng), state);
  }

  void observe_fields(const void* state, int seat, const FieldSet& wanted,
                      void* view) const override {
    write_fields(game_, typed(state), seat, wanted, *static_cast<View*>(view));
  }

  std::uint64_t information_key(const void* state, int seat) const override {
    return playout::information_key(game_, heuristic_, typed(state), seat);
  }

  void rate([[maybe_unused]] const void* state, [[maybe_unused]] int seat,
            [[maybe_unused]] Actions legal,
            [[maybe_unused]] std::span<float> ratings) const override {
    if constexpr (RatesActions<G>) heuristic_.rate(typed(state), seat, legal, ratings);
  }

  int family(Action action) const override {
    if constexpr (GroupsActions<G>) return Heuristic<G>::family(action);
    return action;
  }

  Action sensible_action(const void* state, int seat, Rng& rng) const override {
    return sensible_policy(game_, heuristic_)(typed(state), seat, rng);
  }

  void play_sensibly(void* state, Horizon horizon, SharedStream& stream) const override {
    if (horizon.is_the_end() && !has_ratings<G>(heuristic_)) {
      rollout(game_, typed(state), UniformPolicy<G>{game_}, stream);
    } else {
      play_to(horizon, game_, heuristic_, typed(state), stream);
    }
  }

  Action habitual_action(const void* state, int seat, Rng& rng) const override {
    if constexpr (ReadsHabits<G>) return heuristic_.habitual_action(typed(state), seat, rng);
    return sensible_action(state, seat, rng);
  }

  Advice exact_advice([[maybe_unused]] const void* view, [[maybe_unused]] Actions legal,
                      [[maybe_unused]] const AnyGame::ShareOf& share_of) const override {
    if constexpr (SolvesEndings<G>) {
      return heuristic_.exact_advice(
          *static_cast<const View*>(view), legal,
          [&](const State& state, int seat) { return share_of(&state, seat); });
    }
    return {};
  }

  void after(const void* view, Actions actions, HowFar how_far, Rng& rng,
             void* views) const override {
    const View& now = *static_cast<const View*>(view);
    const auto root = World<G>::draw(game_, now, rng);
    const Horizon turn(game_, root.state, 1);
    const auto play_each = [&](const auto& first_stream) {
      for (auto* next = static_cast<std::byte*>(views); const Action action : actions) {
        State state = root.state;
        auto stream = first_stream;
        game_.apply(state, now.seat, action, stream.chance);
        if (how_far.whole_turn) play_to(turn, game_, heuristic_, state, stream);
        observe(&state, now.seat, next);
        next += view_size_of(game_);
      }
    };
    if constexpr (StopsBeforeLuck<G>) {
      if (!how_far.luck) return play_each(StreamWithoutLuck{{}, root.stream.moves});
    }
    play_each(root.stream);
  }

  void evaluate(const void* view, Actions actions, int playouts, Rng& rng,
                std::span<std::int64_t> shares) const override {
    add_playouts(game_, *static_cast<const View*>(view), actions, playouts, rng, shares);
  }

  [[gnu::flatten, gnu::noinline]] int advance(void* state, SeatStreams& streams,
                                              const Lineup& lineup) const override {
    ShownView<G> shown(*this, state);
    return rollout(game_, typed(state), LineupPolicy<G>(game_, lineup, shown), streams);
  }

  [[gnu::flatten]] void advance_rows(GameRows games, std::size_t begin,
                                     std::size_t end) const override {
    for (std::size_t index = begin; index < end; ++index) {
      GameRow& row = games.rows[index];
      if (row.stage != GameRow::Stage::kMoved) continue;
      row.stop_at(row.in_rules([&] {
        void* state = games.state(index);
        const int seat =
            rollout(game_, typed(state), WhileUniform<G>{game_, *row.lineup}, row.streams);
        const bool is_stopped = seat == kGameOver || row.lineup->bots[seat] == nullptr;
        return is_stopped ? seat : advance(state, row.streams, *row.lineup);
      }));
    }
  }

  [[gnu::flatten]] void show_rows(GameRows games, std::span<const std::int32_t> rows,
                                  Shown shown) const override {
    const std::size_t width = game_.action_count();
    const std::uint8_t* const masks_end = shown.masks + (rows.size() * width);
    std::uint8_t* cleared = shown.masks;
    for (const int index : rows) {
      const GameRow& row = games.rows[index];
      *shown.rngs++ = row.streams.rng(row.seat);
      *shown.deals++ = static_cast<std::int64_t>(row.deal);
      if (cleared < shown.masks + width) {  // a few rows ahead, which are then still in the cache
        const std::ptrdiff_t bytes = std::min<std::ptrdiff_t>(kMaxActions, masks_end - cleared);
        std::memset(std::exchange(cleared, cleared + bytes), 0, bytes);
      }
      mark_legal(games.state(index), row.seat, shown.masks);
      observe(games.state(index), row.seat, shown.views);
      shown.views += view_size_of(game_);
      shown.masks += width;
    }
  }

  std::size_t apply_in_rows(GameRows games, std::span<const std::int32_t> rows,
                            const std::int64_t* actions) const override {
    for (std::size_t done = 0; done < rows.size(); ++done) {
      GameRow& row = games.rows[rows[done]];
      if (row.stage != GameRow::Stage::kWaiting || !std::in_range<Action>(actions[done]))
        return done;
      const auto action = static_cast<Action>(actions[done]);
      void* state = games.state(rows[done]);
      if (!row.in_rules([&] { return try_apply(state, row.seat, action, row.streams.chance); }))
        return done;
      row.note_move(action);
    }
    return rows.size();
  }

  Action ask(const Bot& bot, const void* state, int seat, Rng rng,
             Advice* opinions) const override {
    if (bot.policy() == kUniformPolicy) return random_action(game_, typed(state), seat, rng);
    ShownView<G> shown(*this, state);
    shown.header.opinions = opinions;
    return move_of(game_, bot, typed(state), seat, rng, shown, opinions);
  }

  int play(const Lineup& lineup, const Deals& deals, const Endpoints& ends,
           Columns& columns) const override {
    assert(deals.count <= Columns::kRows);
    std::array<PolicyId, kMaxSeats> by_seat{};
    for (int seat = 0; seat < players(); ++seat) by_seat[seat] = lineup.bots[seat]->policy();
    const std::span<const PolicyId> policies(by_seat.data(), players());
    const Endings<State> endings = writing_final_views(ends);
    if constexpr (PlaysLanes<G>) {
      const auto* from = static_cast<const State*>(ends.from);
      if ((from == nullptr || game_.to_act(*from) != 0) &&
          Kernels<G>::play_lanes(game_, policies, deals, lineup.rotation, from, columns, endings)) {
        return deals.count;
      }
    }
    const bool all_uniform = std::ranges::count(policies, kUniformPolicy) == players();
    int row =
        ends.from == nullptr ? play_with_guests(lineup, policies, deals, columns, endings) : 0;
    for (; row < deals.count; ++row) {
      try {
        SeatStreams streams{{deal_key(deals.seed, deals[row])}, lineup.origins};
        State state = ends.from != nullptr ? typed(ends.from) : game_.start(streams.chance);
        if (all_uniform) {
          play_uniformly(state, streams);
        } else if (advance(&state, streams, lineup) != kGameOver) {
          return row;
        }
        columns.set(row, game_.outcome(state), players());
        if (endings) endings(row, state);
      } catch (RulesFailure& failure) {
        failure.deal = {deals.seed, deals[row], lineup.rotation};
        throw;
      }
    }
    return deals.count;
  }

 private:
  Endings<State> writing_final_views(const Endpoints& ends) const {
    if (ends.final_views == nullptr) return {};
    return [this, &ends](int row, const State& state) {
      observe(&state, 0, ends.final_views + (row * ends.view_stride));
    };
  }

  [[gnu::flatten]] int play_with_guests(const Lineup& lineup, std::span<const PolicyId> policies,
                                        const Deals& deals, Columns& columns,
                                        const Endings<State>& endings) const {
    if constexpr (PlaysWithGuests<G>) {
      ShownView<G> shown(*this, nullptr);
      const auto ask_guest = [&](const State& state, int seat, Rng& rng) {
        shown.header.state = &state;
        return move_of(game_, *lineup.bots[seat], state, seat, rng, shown, nullptr);
      };
      return Kernels<G>::play_with_guests(game_, policies, deals, lineup.rotation, ask_guest,
                                          columns, endings);
    }
    return 0;
  }

  [[gnu::flatten]] void play_uniformly(State& state, SeatStreams& streams) const {
    rollout(game_, state, UniformPolicy<G>{game_}, streams);
  }

  const Heuristic<G> heuristic_{game_};
};

template <Game G, int Number, class... Bots>
std::shared_ptr<Engine> make_engine(OnPath<Number> /*path*/, BotList<Bots...> /*bots*/,
                                    const GameInfo& info, const Reader& options) {
  return std::make_shared<EngineOf<G, Bots...>>(info, options);
}

}  // namespace playout
