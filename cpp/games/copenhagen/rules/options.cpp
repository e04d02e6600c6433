#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {

Options Game::options() {
  return {
      integer_option("players", kMinPlayers, kMinPlayers, kMaxPlayers, "seats at the table"),
      choice_option("rules", kRulesNames, "a race to 12 points, or the boxed game's end card too"),
  };
}

Game::Game(const Reader& options)
    : players_(options["players"].integer(kMinPlayers, kMaxPlayers)),
      rules_(static_cast<Rules>(options["rules"].choice(kRulesNames))),
      coats_(coats_under(rules_)) {
  boxed_.pile = Pile(deck());
  for (int colour = 0; colour < kColours; ++colour) {
    for (int size = kSmallest; size <= kLargest; ++size) {
      boxed_.supply.add(colour, size, copies_of_tiles(players_)[size - kSmallest]);
    }
  }
}

}  // namespace playout::copenhagen
