// One of the games of a batch, apart from its state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/error.hpp"
#include "run/table.hpp"
#include "search/rollout.hpp"

namespace playout {

struct GameRow {
  enum class Stage : std::uint8_t { kEmpty, kMoved, kWaiting, kOver };

  const Lineup* lineup = nullptr;  // one of its batch, which stays in place when that is moved
  int seat = kGameOver;            // that is waiting, or that forfeited
  Action last_move = kNoAction;
  Stage stage = Stage::kEmpty;
  int seating = 0;
  std::uint64_t seed = 0;
  std::uint64_t deal = 0;
  SeatStreams streams;

  void stop_at(int seat_or_over) {
    seat = seat_or_over;
    stage = seat == kGameOver ? Stage::kOver : Stage::kWaiting;
  }

  void note_move(Action action) {
    streams.decided(seat);
    stage = Stage::kMoved;
    last_move = action;
  }

  // Runs `task`, and names this game if the rules fail in it.
  template <class Task>
  std::invoke_result_t<Task> in_rules(const Task& task) const {
    try {
      return task();
    } catch (RulesFailure& failure) {
      failure.deal = {seed, deal, lineup->rotation};
      throw;
    }
  }
};

// Those of a batch, with their states, for a loop in which the rules inline.
struct GameRows {
  GameRow* rows;
  std::byte* states;
  std::size_t stride;

  void* state(std::size_t row) const { return states + (row * stride); }
};

// What a batched bot is given. Each array has a place for each row that is shown.
struct Shown {
  std::byte* views;
  std::uint8_t* masks;
  Rng* rngs;
  std::int64_t* deals;
};

}  // namespace playout
