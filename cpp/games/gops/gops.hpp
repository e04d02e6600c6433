#pragma once

#include "games/gops/match.hpp"
#include "games/gops/rules.hpp"

namespace playout::gops {

using Bots = BotList<Match>;

}  // namespace playout::gops
