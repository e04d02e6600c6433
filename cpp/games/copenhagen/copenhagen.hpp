#pragma once

#include "games/copenhagen/greedy.hpp"
#include "games/copenhagen/rules.hpp"

namespace playout::copenhagen {

using Bots = BotList<Greedy>;

}  // namespace playout::copenhagen
