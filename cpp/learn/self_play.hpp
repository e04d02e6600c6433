// One game of a network against itself, and the lessons in it.
#pragma once

#include <cstdint>

#include "learn/descent.hpp"
#include "learn/learner.hpp"

namespace playout {

// The network must have all of the learner's inputs, and a policy. Returns how many positions
// it has judged.
std::int64_t play_against_itself(const AnyGame& game, const Learner& learner,
                                 const Network& network, std::uint64_t key, Lessons& lessons);

}  // namespace playout
