#pragma once

#include <cstdint>
#include <span>

#include "core/hooks.hpp"
#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {

struct Kernels {
  // lanes.hot.cpp
  static bool play_lanes(const Game& game, std::span<const PolicyId> policies, const Deals& deals,
                         std::uint32_t rotation, const State* from, Columns& columns);
};

}  // namespace playout::longshot
