#pragma once

#include <cstdint>
#include <span>

#include "core/cpu_path.hpp"
#include "core/hooks.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

inline constexpr PolicyId kMatchPolicy = kFirstGamePolicy;
inline constexpr PolicyId kGreedyPolicy = kFirstGamePolicy + 1;

// lanes.wide.cpp
template <int Number>
bool lanes_of_deals(OnPath<Number> path, const Game& game, std::span<const PolicyId> policies,
                    const Deals& deals, std::uint32_t rotation, const State* from, Columns& columns,
                    const Endings<State>& endings);
template <int Number>
void lanes_of_worlds(OnPath<Number> path, const Game& game, const View& view, Action bid,
                     const Worlds& worlds, Columns& columns);

struct Kernels {
  // skip_ahead.hpp
  static bool skip_ahead(const Game& game, State& state, Chance& chance, Rng& rng);

  // guests.hpp
  static int play_with_guests(const Game& game, std::span<const PolicyId> policies,
                              const Deals& deals, std::uint32_t rotation, const auto& ask,
                              Columns& columns, const Endings<State>& endings);

  static bool play_lanes(auto&&... arguments) {
    return on_wide_path([&](auto path) { return lanes_of_deals(path, arguments...); });
  }
  static void play_worlds(auto&&... arguments) {
    on_wide_path([&](auto path) { lanes_of_worlds(path, arguments...); });
  }
};

}  // namespace playout::gops
