// Stored games, played again from their moves. It keeps the state before each move, from which
// views and masks can be written in any order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "run/position.hpp"

namespace playout {

class Retraced {
 public:
  // How the game ended for the seat that moved.
  struct Ending {
    float win_share;
    float lead;
  };

  // There is a deal and an action for each move. The moves of a game lie together and in order.
  // Throws InputError unless they make whole games. `states` has room for a state for each move,
  // and must outlive it.
  Retraced(EnginePtr engine, std::uint64_t seed, const std::optional<Position>& from,
           std::span<const std::int64_t> deals, std::span<const std::int16_t> actions,
           std::byte* states);

  const std::vector<Ending>& endings() const { return endings_; }
  int seat(std::size_t row) const { return seats_.at(row); }
  const void* state(std::size_t row) const { return states_ + (row * engine_->info().state_size); }
  // A view for each of the moves in `rows`, and a mask unless `masks` is null.
  void observe(std::span<const std::int64_t> rows, std::byte* views, std::uint8_t* masks) const;

 private:
  EnginePtr engine_;
  std::byte* states_;
  std::vector<std::int8_t> seats_;
  std::vector<Ending> endings_;
};

}  // namespace playout
