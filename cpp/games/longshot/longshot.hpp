#pragma once

#include "games/longshot/greedy.hpp"
#include "games/longshot/rules.hpp"

namespace playout::longshot {

static_assert(Guided<Game>);

using Bots = BotList<Greedy>;

}  // namespace playout::longshot
