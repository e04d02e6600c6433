#pragma once

#include <cstdint>

#include "core/hash.hpp"
#include "core/hooks.hpp"

namespace playout {

// Equal for states that `seat` cannot tell apart.
template <Game G>
std::uint64_t information_key([[maybe_unused]] const G& game,
                              [[maybe_unused]] const Heuristic<G>& heuristic,
                              const typename G::State& state, int seat) {
  if constexpr (KeysInformation<G>) {
    return heuristic.information_key(state, seat);
  } else {
    typename G::View view;
    write_view(game, state, seat, view);
    return hash_of(view);
  }
}

}  // namespace playout
