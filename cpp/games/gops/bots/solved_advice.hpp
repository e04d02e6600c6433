// What the solver says of a round, as a bot's advice.
#pragma once

#include "core/advice.hpp"
#include "games/gops/solver/solution.hpp"

namespace playout::gops {

// Each bid's exact worth against the rival's equilibrium, with perfect play after it. A solution
// for points tells the margin that is still to come, to which `lead` is added.
Advice solved_advice(const solver::Solution& solution, const solver::Position& position, int lead,
                     Actions legal);

}  // namespace playout::gops
