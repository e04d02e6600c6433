// A batch as a learner meets it: each row is an endless series of games, seen from one seat.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "run/batch.hpp"
#include "run/tensor.hpp"

namespace playout {

// Arrays with an entry for each row, which tell how the learner stands.
struct Report {
  float* observations = nullptr;
  std::int8_t* masks = nullptr;
  std::int64_t* seats = nullptr;
  std::int64_t* deals = nullptr;
  std::int64_t* scores = nullptr;
  double* win_shares = nullptr;
  bool* over = nullptr;
  bool* forfeited = nullptr;
};

class Episodes {
 public:
  static constexpr int kLearner = 0;  // among the table's bots

  using Rows = std::span<const std::int32_t>;
  // Lets the other bots move, until every row is over or waits for the learner.
  using Opponents = std::function<void(Rows new_games)>;

  // The learner has one seat in each of the table's seatings, and each game draws a seating.
  explicit Episodes(GameBatch& batch);

  int size() const { return batch_.size(); }
  int seat(int row) const { return seats_[batch_.seating(row)]; }
  const void* state(int row) const { return batch_.state(row); }

  // The row's next games are those of this run, from its first.
  void reseed(int row, std::uint64_t seed) { series_.at(row) = {seed, 0}; }
  // Begins that game of the run in the row, with no move made. The later ones follow it.
  void begin_at(int row, std::uint64_t seed, std::uint64_t deal);
  void reset(Rows rows, const Opponents& opponents);
  // Throws unless `step` would take every action.
  void require_legal(std::span<const std::int64_t> actions) const;
  // An illegal action forfeits. A row that is over ignores its action, and begins its next game.
  void step(std::span<const std::int64_t> actions, const Opponents& opponents);
  void report(Rows rows, const Report& report) const;

 private:
  struct Series {
    std::uint64_t seed = 0;
    std::uint64_t next_deal = 0;
  };

  void play_on(std::vector<std::int32_t> new_games, const Opponents& opponents);
  void begin_game(int row);
  void write_observations(Rows rows, float* observations) const;

  GameBatch& batch_;
  TensorLayout tensor_;
  std::vector<int> seats_;  // by seating
  std::vector<Series> series_;
};

}  // namespace playout
