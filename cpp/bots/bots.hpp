#pragma once

#include "bots/expert.hpp"
#include "bots/flat.hpp"
#include "bots/learned.hpp"
#include "bots/lookahead.hpp"
#include "bots/mcts.hpp"
#include "bots/random.hpp"
#include "core/game.hpp"

namespace playout {

template <Game G, class Own>
struct WithCommonBots;
template <Game G, class... Own>
struct WithCommonBots<G, BotList<Own...>> {
  using Type = BotList<RandomBot, FlatBot<G>, MctsBot<G>, Own..., LookaheadBot<G>, LearnedBot<G>,
                       ExpertBot<G>>;
};

// The bots that every game gets, and its own.
template <Game G, class Own>
using AllBots = typename WithCommonBots<G, Own>::Type;

}  // namespace playout
