// The memory of the lists and sets that compiled rules make. numba would ask the system several
// times for each, which can take longer than all the rest of a game.
#pragma once

#include "core/guards.hpp"

namespace playout::foreign {

// By name. Most stand in for functions of numba's; `drop_lists` frees what a failed call has left.
Addresses list_functions();

inline constexpr std::size_t kMostListBytes = std::size_t{256} << 20;  // of a thread's, together
// Whether that limit has made compiled rules fail in this thread, since it was last asked.
bool take_list_overflow();

}  // namespace playout::foreign
