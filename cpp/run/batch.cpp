#include "run/batch.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "run/choice.hpp"

namespace playout {
namespace {

int checked_rows(int rows) {
  if (rows >= 1 && rows <= GameBatch::kMaxRows) return rows;
  throw InputError("a batch holds 1 to " + std::to_string(GameBatch::kMaxRows) + " games");
}

}  // namespace

GameBatch::GameBatch(EnginePtr engine, Table table, std::uint64_t seed, int rows)
    : engine_(std::move(engine)),
      table_(std::move(table)),
      seed_(seed),
      rows_(checked_rows(rows)),
      drawn_(table_.pool() > 0 ? rows : 0, table_.lineup(0)),
      states_(engine_->info().state_size, rows) {
  if (table_.players() != engine_->players()) throw InputError("the table is for another game");
}

void GameBatch::refuse(const char* problem) { throw InputError(problem); }

void GameBatch::start_from(const std::optional<Position>& from) {
  state_to_start_from(from, *engine_);
  from_ = from;
}

void GameBatch::record(double explore) {
  explore_ = explore;
  trajectories_.resize(rows_.size());
}

void GameBatch::experiment(Experiment::Conditions conditions) {
  const auto is_empty = [](const Row& row) { return row.stage == Stage::kEmpty; };
  if (from_ || !std::ranges::all_of(rows_, is_empty)) refuse("an experiment needs new deals");
  experiment_ = std::make_unique<Experiment>(engine_, std::move(conditions), size());
}

Census GameBatch::take_census() {
  if (!experiment_) refuse("these games are no experiment");
  return experiment_->take_census();
}

void GameBatch::start(int row, std::uint64_t seed, std::uint64_t deal, int seating) {
  if (seating < 0 || seating >= table_.size()) throw InputError("there is no such seating");
  const SeatStreams streams{{deal_key(seed, deal)}, table_.lineup(seating).origins};
  rows_.at(row) = {.lineup = &table_.lineup(seating),
                   .stage = Stage::kMoved,
                   .seating = seating,
                   .seed = seed,
                   .deal = deal,
                   .streams = streams};
  first_open_ = 0;
  if (!drawn_.empty()) {
    const Company company(streams.chance.key, table_.players(), table_.pool());
    drawn_[row] = table_.lineup(seating, company);
    rows_[row].lineup = &drawn_[row];
  }
  rows_[row].in_rules([&] {
    engine_->begin(states_.at(row), from_ ? from_->state() : nullptr, rows_[row].streams.chance);
  });
  if (is_recording()) trajectories_[row].clear();
  if (experiment_) experiment_->start(row);
  if (clocks_) clocks_->start(row);
}

void GameBatch::start_rollouts(const Observation& observation, int playouts,
                               std::uint64_t first_deal, Rng& rng) {
  const GameInfo& info = engine_->info();
  if (&observation.engine().info() != &info) throw InputError("the view is of another game");
  first_open_ = 0;
  for (std::size_t playout = 0, row = 0; std::cmp_less(playout, playouts); ++playout) {
    const Position world = observation.sample(rng);
    for (const Action action : observation.legal()) {
      const SeatStreams streams{world.chance(), table_.lineup(0).origins};
      rows_.at(row) = {.lineup = drawn_.empty() ? &table_.lineup(0) : &drawn_[row],
                       .stage = Stage::kMoved,
                       .seed = seed_,
                       .deal = first_deal + row,
                       .streams = streams};
      std::memcpy(states_.at(row), world.state(), info.state_size);
      engine_->apply(states_.at(row), observation.seat(), action, rows_[row].streams.chance);
      ++row;
    }
  }
}

bool GameBatch::apply_recorded(int row, Action action, const Advice& opinions) {
  const Row& game = rows_[row];
  Trajectory& trajectory = trajectories_[row];
  Rng rng(game.streams.chance.key, kExploreOrigin + (trajectory.steps.size() * kDecisionStep));
  const bool explores = explore_ > 0 && rng.random() < explore_;
  if (explores) {
    ActionList legal;
    engine_->legal(states_.at(row), game.seat, legal);
    if (!contains(legal, action)) return false;  // exploring must not hide a bot's fault
    action = legal[static_cast<int>(rng.below(legal.size()))];
  }
  if (!apply(row, action)) return false;
  trajectory.add(game.seat, action, explores, opinions);
  return true;
}

int GameBatch::advance_recorded(int row) {
  Row& game = rows_[row];
  const void* state = states_.at(row);
  Advice opinions;
  while (const Seats seats = engine_->to_act(state)) {
    game.seat = lowest(seats);
    const Bot* bot = lineup(row).bots[game.seat];
    if (bot == nullptr) return game.seat;
    Rng rng = game.streams.rng(game.seat);
    opinions.clear();
    const Action action = engine_->ask(*bot, state, game.seat, rng, &opinions);
    if (!apply_recorded(row, action, opinions)) return game.seat;
    if (trajectories_[row].steps.size() % 16 == 0) checkpoint();
  }
  return kGameOver;
}

bool GameBatch::apply_in_experiment(int row, Action action) {
  Row& game = rows_[row];
  if (!rows_[row].in_rules(
          [&] { return experiment_->submit(in_experiment(row), game.seat, action); })) {
    return false;
  }
  game.stage = Stage::kMoved;
  game.last_move = action;
  return true;
}

ActionList GameBatch::offered(int row) const {
  ActionList actions;
  engine_->legal(states_.at(row), seat(row), actions);
  if (experiment_) experiment_->narrow(bot(row, seat(row)), actions);
  return actions;
}

void GameBatch::withhold_from(int row, Observation& seen) const {
  ActionList actions;
  for (const Action action : seen.legal()) actions.push_back(action);
  if (experiment_->narrow(bot(row, seen.seat()), actions)) {
    seen = seen.offering({actions.begin(), actions.end()});
  }
}

void GameBatch::advance_rows(int thread, std::uint64_t begin, std::uint64_t end) {
  if (is_plain()) return engine_->advance_rows(all_rows(), begin, end);
  for (auto index = static_cast<int>(begin); std::cmp_less(index, end); ++index) {
    Row& row = rows_[index];
    if (row.stage != Stage::kMoved) continue;
    row.stop_at(row.in_rules([&] {
      return experiment_ ? experiment_->advance(in_experiment(index), thread)
                         : advance_recorded(index);
    }));
  }
}

void GameBatch::advance(int threads) {
  const auto began = std::chrono::steady_clock::now();
  if (experiment_) experiment_->prepare(threads);
  parallel_for(rows_.size(), is_slow_ ? engine_->info().useful_threads(threads) : 1, 512,
               [this](int thread, std::uint64_t begin, std::uint64_t end) {
                 advance_rows(thread, begin, end);
               });
  is_slow_ = std::chrono::steady_clock::now() - began > std::chrono::microseconds(500);
}

int GameBatch::advance_first() {
  for (; first_open_ < size(); ++first_open_) {
    advance_rows(0, first_open_, first_open_ + 1);
    if (rows_[first_open_].stage == Stage::kWaiting) return first_open_;
  }
  return kNoRow;
}

std::vector<std::int32_t> GameBatch::waiting(int bot) const {
  std::vector<std::int32_t> found(rows_.size());
  std::size_t count = 0;
  for (std::int32_t index = 0; const Row& row : rows_) {
    found[count] = index++;
    count += row.stage == Stage::kWaiting && row.lineup->indexes[row.seat] == bot;
  }
  found.resize(count);
  return found;
}

void GameBatch::show(std::span<const std::int32_t> rows, Shown shown) {
  for (const int row : rows) seat(row);
  engine_->show_rows(all_rows(), rows, shown);
  if (!experiment_) return;
  for (const int row : rows) {
    std::fill_n(shown.masks, engine_->action_count(), 0);
    for (const Action action : offered(row)) shown.masks[action] = 1;
    shown.masks += engine_->action_count();
  }
}

std::vector<int> GameBatch::submit(std::span<const std::int32_t> rows,
                                   const std::int64_t* actions) {
  for (const int row : rows) seat(row);
  stop_clock();
  std::vector<int> refused;
  std::size_t done = is_plain() ? engine_->apply_in_rows(all_rows(), rows, actions) : 0;
  for (; done < rows.size(); ++done) {
    if (!submit(rows[done], actions[done])) refused.push_back(static_cast<int>(done));
  }
  return refused;
}

void GameBatch::ask(std::span<const std::int32_t> rows, const Bot& bot, int threads,
                    std::int64_t& current) {
  if (std::ranges::adjacent_find(rows, std::greater_equal{}) != rows.end()) {
    refuse("the rows must ascend");
  }
  threads = engine_->info().useful_threads(threads);
  parallel_for(rows.size(), threads, 512, [&](int, std::uint64_t begin, std::uint64_t end) {
    Storage view(engine_->info().view_size);
    for (const int row : rows.subspan(begin, end - begin)) {
      if (threads == 1) current = row;
      Decision due = decision(row);
      const ActionList legal = offered(row);
      engine_->observe(due.state, due.seat, view.at());
      timed(row, [&] { submit(row, bot.choose(view.at(), due.seat, legal, due.rng)); });
    }
  });
}

bool GameBatch::submit(int row, std::int64_t action, std::span<const double> policy,
                       std::optional<double> value) {
  stop_clock();
  ActionList legal;
  rows_[row].in_rules([&] { engine_->legal(state(row), seat(row), legal); });
  const auto opinions =
      Choice{static_cast<Action>(action), policy, value}.opinions(legal, engine_->action_count());
  return opinions && submit(row, action, *opinions);
}

void GameBatch::forfeit(int row, Action in_place_of_move) {
  seat(row);
  rows_[row].stage = Stage::kOver;
  rows_[row].last_move = in_place_of_move;
}

Outcome GameBatch::outcome(int row) const {
  if (!is_forfeit(row)) return engine_->outcome(state(row));
  // All of the bot's seats lose, or it could win by forfeiting; unless it has every seat.
  const Row& game = rows_[row];
  const auto& bots = lineup(row).indexes;
  const int players = table_.players();
  Seats culprits = 0;
  for (int seat = 0; seat < players; ++seat) {
    if (bots[seat] == bots[game.seat]) culprits |= bit(seat);
  }
  return forfeit_by(culprits == first_bits(players) ? bit(game.seat) : culprits, players);
}

Totals GameBatch::collect(int blocks, const PerGame& per_game) const {
  Totals totals(table_);
  std::vector<Columns> columns(table_.size());
  for (int first = 0; first < blocks; first += Columns::kRows) {
    const int count = std::min(Columns::kRows, blocks - first);
    for (int game = 0; game < count * table_.size(); ++game) {
      const int row = (first * table_.size()) + game;
      if (!is_over(row)) throw InputError("this game is not over");
      columns[game % table_.size()].set(game / table_.size(), outcome(row), table_.players(),
                                        is_forfeit(row));
      if (per_game.final_views != nullptr) {
        engine_->observe(state(row), 0, per_game.final_views + (row * engine_->info().view_size));
      }
    }
    totals.add(table_, columns, count);
    per_game.write(table_, columns, first, count);
  }
  return totals;
}

}  // namespace playout
