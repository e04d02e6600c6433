#pragma once

#include <cstdint>

#include "engine.hpp"
#include "run/totals.hpp"

namespace playout::bindings {

inline constexpr int kMaxThreads = 1024;

// Points into the arrays "scores", "ranks", "lengths" and "final_views", where `arrays` has them.
PerGame per_game_of(const py::dict& arrays, const Engine& engine, std::uint64_t games);
// Nested lists of ints, in the order of the fields of Python's Totals.
py::tuple from_totals(const Totals& totals, int players);

}  // namespace playout::bindings
