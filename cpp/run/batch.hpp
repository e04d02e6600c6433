// Many games in progress, for bots that move from outside the engine. The caller pulls:
// `advance`, look at the rows that are `waiting`, `submit` their moves, and again.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "run/experiment.hpp"
#include "run/game_row.hpp"
#include "run/observation.hpp"
#include "run/seat_clocks.hpp"
#include "run/totals.hpp"
#include "run/trajectory.hpp"

namespace playout {

class GameBatch {
 public:
  static constexpr int kMaxRows = 1 << 20;
  static constexpr int kNoRow = -1;
  // In place of a move that has failed in a way that need not repeat, as by coming too late.
  static constexpr Action kVoidMove = -2;

  struct Decision {
    const void* state;
    int seat;
    Rng rng;
    std::uint64_t deal;
  };

  GameBatch(EnginePtr engine, Table table, std::uint64_t seed, int rows);

  const Engine& engine() const { return *engine_; }
  const Table& table() const { return table_; }
  int size() const { return static_cast<int>(rows_.size()); }

  // These four hold for all games, and are called before the first is started.
  void start_from(const std::optional<Position>& from);  // in place of a new deal
  // Keeps each game's trajectory, and replaces a move by a random one with the chance `explore`.
  void record(double explore);
  void experiment(Experiment::Conditions conditions);  // on new deals, and in place of a record
  void set_clocks(Allowance at_start) { clocks_.emplace(at_start, size()); }
  const std::optional<SeatClocks>& clocks() const { return clocks_; }
  bool is_recording() const { return !trajectories_.empty(); }
  std::span<const Trajectory> trajectories() const { return trajectories_; }  // by row
  Census take_census();                                                       // of the experiment

  void start(int row, std::uint64_t deal, int seating) { start(row, seed_, deal, seating); }
  void start(int row, std::uint64_t seed, std::uint64_t deal, int seating);  // from another run
  // Fills the first rows with `playouts` games after each action on offer. The games of one
  // playout lie together, and share a sampled world. They are numbered on from `first_deal`.
  void start_rollouts(const Observation& observation, int playouts, std::uint64_t first_deal,
                      Rng& rng);
  // Lets the bots inside the engine move, in every row where something has happened.
  void advance(int threads);
  // The same for one game at a time: gives the first row that is not over, which then waits.
  int advance_first();
  // The rows that wait for this bot. For a compiled bot, those are the rows in which it failed.
  std::vector<std::int32_t> waiting(int bot) const;

  std::uint64_t seed(int row) const { return started(row).seed; }
  std::uint64_t deal(int row) const { return started(row).deal; }
  int seating(int row) const { return started(row).seating; }
  int bot(int row, int seat) const {
    started(row);
    return lineup(row).indexes.at(seat);
  }
  bool is_over(int row) const { return started(row).stage == Stage::kOver; }
  bool is_waiting(int row) const { return rows_.at(row).stage == Stage::kWaiting; }
  bool is_forfeit(int row) const { return is_over(row) && rows_[row].seat != kGameOver; }
  int forfeiter(int row) const { return bot(row, started(row).seat); }  // if it `is_forfeit`
  const void* state(int row) const {
    started(row);
    return states_.at(row);
  }
  Outcome outcome(int row) const;
  // The last one that was submitted; kNoAction or kVoidMove after a forfeit.
  Action last_move(int row) const { return started(row).last_move; }

  // These need a waiting row.
  Decision decision(int row) const {
    const int mover = seat(row);
    return {states_.at(row), mover, rows_[row].streams.rng(mover), rows_[row].deal};
  }
  int seat(int row) const {
    if (!is_waiting(row)) refuse("this game waits for no move");
    return rows_[row].seat;
  }
  Observation observation(int row) const {
    Observation seen(engine_, state(row), seat(row));
    narrow(row, seen);
    return seen;
  }
  // Leaves on offer what an experiment lets the seat choose from, at any decision of this game.
  void narrow(int row, Observation& seen) const {
    if (experiment_) withhold_from(row, seen);
  }
  void show(std::span<const std::int32_t> rows, Shown shown);
  // False, with nothing changed, if the action is not legal. The opinions are for the record.
  bool submit(int row, std::int64_t action, const Advice& opinions = {}) {
    seat(row);
    stop_clock();
    if (!std::in_range<Action>(action)) return false;
    const auto move = static_cast<Action>(action);
    if (experiment_) return apply_in_experiment(row, move);
    return is_recording() ? apply_recorded(row, move, opinions) : apply(row, move);
  }
  // Returns the places in `rows` whose action was refused.
  std::vector<int> submit(std::span<const std::int32_t> rows, const std::int64_t* actions);
  // The same for a user's Choice, which is refused too unless its other parts are sound.
  bool submit(int row, std::int64_t action, std::span<const double> policy,
              std::optional<double> value);
  // Submits the choices of a bot that is seated outside. Where it fails, the row waits on. The
  // rows ascend. On one thread, `current` is set to each in turn, for whoever watches the bot.
  void ask(std::span<const std::int32_t> rows, const Bot& bot, int threads, std::int64_t& current);
  // Runs `move`, which is to submit in this row, under the seat's clock if the games have clocks.
  // A move that comes too late loses the game. `ask` does so by itself.
  template <class Move>
  void timed(int row, const Move& move) {
    if (!clocks_) return move();
    const int mover = seat(row);
    const MoveClock clock(clocks_->allowance(row, mover));
    move();
    if (rows_[row].stage != Stage::kMoved || clocks_->charge(row, mover, clock)) return;
    rows_[row].stage = Stage::kOver;
    rows_[row].last_move = kVoidMove;
  }
  // Ends the game, which the waiting bot loses.
  void forfeit(int row, Action in_place_of_move = kNoAction);

  // For rows that hold `blocks` finished blocks, in order.
  Totals collect(int blocks, const PerGame& per_game) const;

 private:
  using Row = GameRow;
  using Stage = GameRow::Stage;

  [[noreturn]] static void refuse(const char* problem);
  const Row& started(int row) const {
    if (rows_.at(row).stage == Stage::kEmpty) refuse("this game has not been started");
    return rows_[row];
  }
  const Lineup& lineup(std::size_t row) const { return *rows_[row].lineup; }
  GameRows all_rows() {
    return {rows_.data(), static_cast<std::byte*>(states_.at()), states_.stride()};
  }
  bool is_plain() const { return !experiment_ && !is_recording(); }

  // To apply a move is the rules' time.
  void stop_clock() const {
    if (clocks_ && MoveClock::current() != nullptr) MoveClock::current()->stop();
  }

  bool apply(int row, Action action) {
    Row& game = rows_[row];
    if (!game.in_rules([&] {
          return engine_->try_apply(states_.at(row), game.seat, action, game.streams.chance);
        }))
      return false;
    game.note_move(action);
    return true;
  }
  Experiment::Game in_experiment(int row) {
    return {row, rows_[row].deal, states_.at(row), rows_[row].streams, lineup(row)};
  }
  bool apply_in_experiment(int row, Action action);
  ActionList offered(int row) const;
  void withhold_from(int row, Observation& seen) const;
  bool apply_recorded(int row, Action action, const Advice& opinions);
  void advance_rows(int thread, std::uint64_t begin, std::uint64_t end);
  int advance_recorded(int row);  // as Engine::advance

  EnginePtr engine_;
  Table table_;
  std::uint64_t seed_;
  std::vector<Row> rows_;
  std::vector<Lineup> drawn_;  // by row, if the table has a pool
  Storage states_;
  std::optional<Position> from_;
  std::vector<Trajectory> trajectories_;
  std::unique_ptr<Experiment> experiment_;
  std::optional<SeatClocks> clocks_;
  double explore_ = 0;
  int first_open_ = 0;   // no game before this row is in progress
  bool is_slow_ = true;  // whether the last advance was long enough to pay for threads
};

}  // namespace playout
