#pragma once

#include "games/gops/greedy.hpp"
#include "games/gops/guide.hpp"
#include "games/gops/match.hpp"
#include "games/gops/rules.hpp"

namespace playout::gops {

using Bots = BotList<Greedy, Match>;

}  // namespace playout::gops
