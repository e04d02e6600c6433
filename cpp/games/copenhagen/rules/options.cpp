#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {

Options Game::options() {
  return {
      integer_option("players", kMinPlayers, kMinPlayers, kMaxPlayers, "seats at the table"),
      choice_option("rules", kRulesNames, "a race to the target, or the boxed game's end card too"),
      integer_option("target", kWinningScore, kLowestTarget, kHighestTarget,
                     "a house rule: the points that win"),
      integer_option("hand_limit", kHandLimit, kLowestHandLimit, kHighestHandLimit,
                     "a house rule: the most cards that a player may keep"),
  };
}

Game::Game(const Reader& options)
    : players_(options["players"].integer(kMinPlayers, kMaxPlayers)),
      rules_(static_cast<Rules>(options["rules"].choice(kRulesNames))),
      target_(options["target"].integer(kLowestTarget, kHighestTarget)),
      hand_limit_(options["hand_limit"].integer(kLowestHandLimit, kHighestHandLimit)),
      cards_to_mind_(rules_ == Rules::kEndCard ? kMostUnderEndCard : 0),
      crowded_(rules_ == Rules::kRace ? kCrowded : kCells + 1),
      coats_(coats_under(rules_)) {
  boxed_.pile = Pile(deck());
  for (int colour = 0; colour < kColours; ++colour) {
    for (int size = kSmallest; size <= kLargest; ++size) {
      boxed_.supply.add(colour, size, copies_of_tiles(players_)[size - kSmallest]);
    }
  }
}

}  // namespace playout::copenhagen
