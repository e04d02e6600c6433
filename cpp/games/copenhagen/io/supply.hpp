// Works out the supply of a position that was typed in without one.
#pragma once

#include <set>

#include "games/copenhagen/rules/state.hpp"

namespace playout::copenhagen {

// The tiles of one colour that may be left, by size: an entry for each different way to make the
// facades from the tiles in the box.
std::set<BySize<int>> possible_supplies(const State& state, int players, int colour);

}  // namespace playout::copenhagen
