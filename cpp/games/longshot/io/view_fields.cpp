// The fields of a view, and how each enters its tensor.
#include "games/longshot/rules/rules.hpp"

namespace playout::longshot {

Fields Game::view_fields() {
  const Encoding a_seat = one_hot(0, kMaxPlayers - 1);
  const Encoding a_horse = one_hot(1, kHorses);
  return {
      field("seat", &View::seat, a_seat),
      field("players", &View::players, scaled(kMaxPlayers)),
      field("round", &View::round, squashed(20)),
      field("roller", &View::roller, a_seat),
      field("turn", &View::turn, a_seat),
      field("rolled", &View::rolled, a_horse),
      field("movement", &View::movement, scaled(kMovementDie.back())),
      field("decision", &View::decision, labelled(kDecisionNames)),
      field("ability", &View::ability, labelled(kAbilityNames)),
      field("bonus", &View::bonus, labelled(kBonusNames)),
      field("further", &View::further, scaled(2)),
      field("horse", &View::horse, a_horse),
      field("bonuses_owed", &View::bonuses_owed, scaled(2 * kSide)),
      field("triggered", &View::triggered, scaled(kSide)),
      field("positions", &View::positions, scaled(kFinish)),
      field("places", &View::places, one_hot(1, kPlaces)),
      field("payouts", &View::payouts, squashed(5)),
      field("marks", &View::marks),
      field("owners", &View::owners, a_seat),
      field("abilities", &View::abilities, labelled(kAbilityNames)),
      field("prices", &View::prices, squashed(8)),
      field("odds", &View::odds, squashed(5)),
      field_by_player("cash", &View::cash, squashed(10)),
      field_by_player("wilds", &View::wilds, scaled(kWilds)),
      field_by_player("bets", &View::bets, squashed(6)),
      field_by_player("crossed", &View::crossed),
      field_by_player("helmets", &View::helmets),
      field_by_player("jerseys", &View::jerseys),
      field_by_player("bonuses_left", &View::bonuses_left, scaled(kBonusBoxes.front())),
      field_by_player("purse_money", &View::purse_money, scaled(kPurse[0] + kPurse[1] + kPurse[2])),
      field_by_player("bet_money", &View::bet_money, squashed(60)),
      field_by_player("set_money", &View::set_money, scaled(kSetValue * kHorses)),
      field_by_player("ability_money", &View::ability_money, squashed(10)),
      field_by_player("scores", &View::scores, squashed(100)),
  };
}

}  // namespace playout::longshot
