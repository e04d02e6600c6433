#pragma once

#include "bots/flat.hpp"
#include "bots/mcts.hpp"
#include "bots/random.hpp"
#include "core/game.hpp"

namespace playout {

// The bots that every game gets.
template <Game G>
using CommonBots = BotList<RandomBot, FlatBot<G>, MctsBot<G>>;

}  // namespace playout
