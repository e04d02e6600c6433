// Where a user's game meets the engine.
#include <algorithm>

#include "bots/bots.hpp"
#include "foreign/bots.hpp"
#include "run/describe.hpp"
#include "run/engine_of.hpp"

namespace playout::foreign {

void Definition::install(const Table& functions) {
  using Bots = AllBots<Game, BotList<Greedy>>;
  table = functions;
  is_interpreted = table[Entry::kApply] == nullptr;
  make = [](const GameInfo& self, const Reader& given) {
    return make_engine<Game>(OnPath<0>(), Bots(), self, given);
  };
  bots = describe_bots<Game>(Bots());
  efforts = Features<Game>::kEfforts;
  if (ratings_version == 0)
    std::erase_if(bots, [](const BotInfo& bot) { return bot.name == Greedy::kName; });
  // Another `rate` makes other bots of all those that it guides.
  for (BotInfo& bot : bots) {
    if (bot.name != RandomBot::kName && bot.name != FlatBot<Game>::kName)
      bot.version += 100 * ratings_version;
  }
}

}  // namespace playout::foreign
