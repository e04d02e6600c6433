#pragma once

#include "bots/random.hpp"
#include "core/game.hpp"

namespace playout {

// The bots that every game gets.
template <Game G>
using CommonBots = BotList<RandomBot>;

}  // namespace playout
