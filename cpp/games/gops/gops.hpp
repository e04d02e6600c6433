#pragma once

#include "games/gops/greedy.hpp"
#include "games/gops/guide.hpp"
#include "games/gops/match.hpp"
#include "games/gops/rules.hpp"
#include "games/gops/skip.hpp"
#include "games/gops/solver/nash.hpp"

namespace playout::gops {

using Bots = BotList<Greedy, Match, Nash>;

}  // namespace playout::gops
