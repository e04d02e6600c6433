// Plays many games on many threads, when every bot is inside the engine.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "run/engine.hpp"
#include "run/totals.hpp"

namespace playout {

struct Run {
  std::uint64_t seed = 0;
  std::uint64_t first_deal = 0;
  std::uint64_t deals = 0;
  int threads = 1;
  const void* from = nullptr;  // a state to play on from
  PerGame per_game;
};

struct RunResult {
  Totals totals;
  std::optional<std::uint64_t> failed_deal;  // the first in which a bot failed; it ends the run
};

// Keeps `deals_done` up to date, for a checkpoint to report.
RunResult play_all(const Engine& engine, const Table& table, const Run& run,
                   std::atomic<std::uint64_t>& deals_done);

}  // namespace playout
