// `learned`, `expert`, and `mcts` with any guide: each is options for the search in cpp/guided/.
#pragma once

#include <memory>
#include <vector>

#include "learn/efforts.hpp"
#include "run/guides.hpp"

namespace playout {

// `bots` are those of the game's BotList.
void add_guided_bots(const Efforts& efforts, std::vector<BotInfo>& bots);

// Any built-in bot. Throws InputError for guides that it does not take.
std::shared_ptr<Bot> make_bot(const EnginePtr& engine, const BotInfo& info, const Reader& options,
                              GivenGuides guides);

}  // namespace playout
