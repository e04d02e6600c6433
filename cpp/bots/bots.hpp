#pragma once

#include "bots/flat.hpp"
#include "bots/lookahead.hpp"
#include "bots/mcts.hpp"
#include "bots/random.hpp"
#include "core/game.hpp"

namespace playout {

template <Game G, class Own>
struct WithCommonBots;
template <Game G, class... Own>
struct WithCommonBots<G, BotList<Own...>> {
  using Type = BotList<RandomBot, FlatBot<G>, MctsBot<G>, Own..., LookaheadBot<G>>;
};

// The bots that every game gets, and its own. run/guided_bots.hpp has the others.
template <Game G, class Own>
using AllBots = typename WithCommonBots<G, Own>::Type;

}  // namespace playout
