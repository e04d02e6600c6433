#pragma once

#include <cstdint>
#include <span>

#include "core/hooks.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

// Bids the card that equals the prize.
inline constexpr PolicyId kMatchPolicy = kFirstGamePolicy;

struct Kernels {
  // skip_ahead.hpp
  static bool skip_ahead(const Game& game, State& state, Chance& chance, Rng& rng);
  // lanes.hot.cpp
  static bool play_lanes(const Game& game, std::span<const PolicyId> policies, const Deals& deals,
                         std::uint32_t rotation, const State* from, Columns& columns);
};

}  // namespace playout::gops
