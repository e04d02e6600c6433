#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {

Options Game::options() {
  return {integer_option("players", 2, 2, kMaxPlayers, "seats at the table"), stable_option()};
}

Game::Game(const Reader& options)
    : players_(options["players"].integer(2, kMaxPlayers)),
      stable_(read_stable(options["stable"])) {
  for (int horse = 0; horse < kHorses; ++horse) {
    carriers_[static_cast<int>(stable_[horse].ability)] = bit(horse);
    first_marks_[horse] = stable_[horse].marks;
    shown_cards_.abilities[horse] = static_cast<int>(stable_[horse].ability);
    shown_cards_.prices[horse] = stable_[horse].price;
    std::ranges::copy(stable_[horse].odds, shown_cards_.odds[horse].begin());
  }
  for (Action action = kBuy; action < kTurnActions; ++action) {
    const Meaning meaning = kMeanings[action];
    costs_[action] = meaning.kind == Kind::kBuy ? stable_[meaning.horse].price : meaning.dollars;
    for (int cash = costs_[action]; cash <= kMostOnCard; ++cash) {
      affordable_[cash] |= bit<TurnActions>(action);
    }
  }
}

}  // namespace playout::longshot
