// In a user's game, seats that move at once are asked one after another, so the last of them finds
// the others' moves sealed in the state. It must not take them for luck.
#pragma once

#include <vector>

#include "core/storage.hpp"
#include "search/any_game.hpp"

namespace playout::guided {

// Whether the seat's view leaves no doubt about the state.
bool is_known_to(const AnyGame& game, const void* state, int seat, Rng& rng);

// Whether its seats move at once and hide nothing else, by a few games that are always the same.
// Only then is all that a seat does not know a rival's choice.
bool hides_only_sealed_moves(const AnyGame& game);

// The different states that agree with the view, or `most` + 1 of them if there are more.
std::vector<Storage> possible_states(const AnyGame& game, const void* view, std::size_t most,
                                     Rng& rng);

}  // namespace playout::guided
