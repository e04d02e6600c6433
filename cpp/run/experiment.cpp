#include "run/experiment.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace playout {
namespace {

constexpr int kMovesPerCheckpoint = 16;

bool begins_step(std::span<const CountedMove> moves, std::size_t place) {
  return place == 0 || !moves[place - 1].has_others;
}

}  // namespace

Experiment::Experiment(EnginePtr engine, Conditions conditions, int rows)
    : engine_(std::move(engine)), conditions_(std::move(conditions)), moves_(rows), counters_(1) {
  const auto fits = [&](const auto& by_action) {
    return by_action.empty() || std::ssize(by_action) == engine_->action_count();
  };
  const auto is_kind = [](int kind) { return kind >= 0 && kind < kMaxActions; };
  if (!fits(conditions_.withheld) || !fits(conditions_.kinds) ||
      !std::ranges::all_of(conditions_.kinds, is_kind) || engine_->players() < 2) {
    throw InputError("this experiment is for another game");
  }
}

bool Experiment::narrow(int bot, ActionList& actions) const {
  if (bot != 0 || conditions_.withheld.empty()) return false;
  const auto is_withheld = [&](Action action) { return conditions_.withheld[action]; };
  const auto withheld = std::ranges::count_if(actions, is_withheld);
  if (withheld == 0 || withheld == actions.size()) return false;
  // NOLINTNEXTLINE(modernize-use-ranges): Clang 14 cannot compile libstdc++'s subrange
  const Action* end = std::remove_if(actions.begin(), actions.end(), is_withheld);
  actions.shrink_to(static_cast<int>(end - actions.begin()));
  return true;
}

bool Experiment::submit(const Game& game, int seat, Action action) {
  ActionList actions;
  engine_->legal(game.state, seat, actions);
  const bool is_narrowed = narrow(game.lineup.indexes[seat], actions);
  const bool is_offered = contains(actions, action);
  if (!is_offered && !is_narrowed) return false;
  play(game, seat, actions, is_offered ? action : kNoAction);
  return true;
}

void Experiment::prepare(int threads) {
  if (threads > std::ssize(counters_)) counters_.resize(threads);
}

// Each thread makes its own, which keeps their memory apart.
Experiment::Counters& Experiment::counters_of(int thread) {
  std::unique_ptr<Counters>& counters = counters_.at(thread);
  if (counters) return *counters;
  counters = std::make_unique<Counters>(engine_->info().view_size);
  if (!conditions_.kinds.empty()) counters->usage.emplace(conditions_.kinds);
  if (conditions_.judge) counters->favourites.emplace(*engine_, *conditions_.judge);
  return *counters;
}

// A game that is played in one go is counted on the way. Any other is shown again at its end.
int Experiment::advance(const Game& game, int thread) {
  Counters& counters = counters_of(thread);
  const std::vector<CountedMove>& moves = moves_[game.row];
  const bool counts = counters.usage && moves.empty();
  if (counts) counters.usage->drop_game();
  while (const Seats seats = engine_->to_act(game.state)) {
    const int seat = lowest(seats);
    const Bot* bot = game.lineup.bots[seat];
    if (bot == nullptr) return seat;
    ActionList actions;
    engine_->legal(game.state, seat, actions);
    const bool is_narrowed = narrow(game.lineup.indexes[seat], actions);
    Action wanted = ask(game, seat, actions, is_narrowed, counters.view.at());
    if (is_narrowed && !contains(actions, wanted)) wanted = kNoAction;
    if (!is_narrowed && wanted == kNoAction) return seat;
    if (play(game, seat, actions, wanted).is_own && counts) counters.usage->add(actions, wanted);
    if (moves.size() % kMovesPerCheckpoint == 0) checkpoint();
  }
  count(game, counters, counts);
  return kGameOver;
}

Action Experiment::ask(const Game& game, int seat, Actions offered, bool is_narrowed,
                       void* view) const {
  const Bot& bot = *game.lineup.bots[seat];
  Rng rng = game.streams.rng(seat);
  if (bot.policy() == kUniformPolicy) return offered[rng.below(offered.size())];
  if (offered.size() == 1 && bot.compiled() == nullptr) return offered.front();
  if (!is_narrowed && (bot.moves_in_place() || bot.compiled() != nullptr)) {
    return engine_->ask(bot, game.state, seat, rng, nullptr);
  }
  engine_->observe(game.state, seat, view);
  return bot.choose(view, seat, offered, rng);
}

// In place of kNoAction too, it plays a random move.
CountedMove Experiment::play(const Game& game, int seat, Actions offered, Action wanted) {
  std::vector<CountedMove>& moves = moves_[game.row];
  Rng rng(game.streams.chance.key, kExploreOrigin + (moves.size() * kDecisionStep));
  const bool slips = conditions_.slips > 0 && std::ssize(moves) < conditions_.first_moves &&
                     rng.random() < conditions_.slips;
  const bool has_stalled = std::ssize(moves) >= conditions_.patience;
  const bool is_own = wanted != kNoAction && !slips && !has_stalled;
  ActionList legal;  // the game may need an action that is withheld, to end
  if (has_stalled) engine_->legal(game.state, seat, legal);
  const Actions among = has_stalled ? Actions(legal) : offered;
  const Action action = is_own ? wanted : among[rng.below(among.size())];
  const bool has_others = engine_->to_act(game.state) != bit(seat);
  engine_->apply(game.state, seat, action, game.streams.chance);
  game.streams.decided(seat);
  return moves.emplace_back(CountedMove{static_cast<std::int16_t>(action),
                                        static_cast<std::int8_t>(seat), is_own, has_others});
}

template <class Visit>
void Experiment::retrace(const Game& game, const Visit& before_move) const {
  Storage state(engine_->info().state_size);
  Chance chance{game.streams.chance.key};
  engine_->start(state.at(), chance);
  for (std::size_t place = 0; const CountedMove move : moves_[game.row]) {
    if (engine_->to_act(state.at()) == 0 ||
        !engine_->is_legal(state.at(), move.seat, move.action)) {
      throw InputError("the rules do not repeat a game under the same moves and luck");
    }
    before_move(state.at(), place++);
    engine_->apply(state.at(), move.seat, move.action, chance);
  }
}

void Experiment::count(const Game& game, Counters& counters, bool has_usage) const {
  const std::span<const CountedMove> moves = moves_[game.row];
  Census& census = counters.census;
  census.stalled += std::ssize(moves) > conditions_.patience;
  if (!counters.usage) return;
  const Outcome outcome = engine_->outcome(game.state);
  census.add_ending(outcome, engine_->players(), game.deal, moves);
  const bool judges = counters.favourites && game.deal < conditions_.judged_deals;
  if (judges) {
    const auto steps = std::ranges::count(moves, false, &CountedMove::has_others);
    const bool is_cut_short = !moves.empty() && moves.back().has_others;
    counters.favourites->begin_game(static_cast<int>(steps) + is_cut_short, outcome);
  }
  if (!has_usage) counters.usage->drop_game();
  if (judges || !has_usage) {
    retrace(game, [&](const void* state, std::size_t place) {
      if (judges && begins_step(moves, place)) counters.favourites->before_step(state);
      if (has_usage || !moves[place].is_own) return;
      ActionList legal;
      engine_->legal(state, moves[place].seat, legal);
      counters.usage->add(legal, moves[place].action);
    });
  }
  counters.usage->end_game(census);
  if (!judges) return;
  const std::int64_t deficit = counters.favourites->end_game(census);
  census.specimens[Census::kComeback].consider(deficit, game.deal, moves);
}

Census Experiment::take_census() {
  Census all;
  for (const auto& counters : counters_) {
    if (counters) all += std::exchange(counters->census, {});
  }
  return all;
}

}  // namespace playout
