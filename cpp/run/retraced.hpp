// Stored games, played again from their moves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "run/position.hpp"

namespace playout {

// There is a deal and an action for each move. The moves of a game lie together and in order.
struct StoredMoves {
  std::uint64_t seed;
  const std::optional<Position>& from;
  std::span<const std::int64_t> deals;
  std::span<const std::int16_t> actions;
};

// Writes these fields of each mover's view, each into an array of its own with a row for each move.
// Throws InputError unless the moves make whole games.
void write_fields_of(const Engine& engine, const StoredMoves& moves, const Fields& fields,
                     std::span<std::byte* const> arrays);

// Keeps the state before each move, from which views and masks can be written in any order.
class Retraced {
 public:
  // How the game ended for the seat that moved.
  struct Ending {
    float win_share;
    float lead;
  };

  // Throws InputError unless the moves make whole games. `states` has room for a state for each
  // move, and must outlive it.
  Retraced(EnginePtr engine, const StoredMoves& moves, std::byte* states);

  const std::vector<Ending>& endings() const { return endings_; }
  int seat(std::size_t row) const { return seats_.at(row); }
  const void* state(std::size_t row) const { return states_ + (row * engine_->info().state_size); }
  // A view and a mask for each of the moves in `rows`.
  void observe(std::span<const std::int64_t> rows, std::byte* views, std::uint8_t* masks) const;

 private:
  EnginePtr engine_;
  std::byte* states_;
  std::vector<std::int8_t> seats_;
  std::vector<Ending> endings_;
};

}  // namespace playout
