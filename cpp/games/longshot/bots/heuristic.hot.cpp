// What an action is worth, in dollars of final lead. Ids come in blocks of eight, one for each
// horse, and a block is rated at once.
#include <algorithm>
#include <bit>

#include "games/longshot/bots/forecast.hpp"
#include "games/longshot/bots/heuristic.hpp"

namespace playout::longshot {
namespace {

using enum Ability;

constexpr float kNever = -1e30F;

// The weights were fitted in play between two copies of the bot, and rounded. Those marked "early"
// shrink in step with the rounds left, and apply in full with kLongRace to go.
constexpr float kLongRace = 32;
constexpr float kSpendingRate = 0.9F;  // dollars a round that good bets can use
constexpr float kCashPremium = 0.35F;  // the part of the best bet's profit that scarce cash earns
constexpr float kWildPerRound = 1.8F;  // a wild's worth, for each round left
constexpr float kWildAtMost = 22;
constexpr float kPurseWeight = 1.6F;  // a purse won is also one denied to a rival
constexpr float kStepWeight = 7.5F;
constexpr float kMarkWeight = 2.7F;
constexpr float kHalfSet = 7.4F;        // early
constexpr float kLateBets = 1.6F;       // early: the dollars that a helmet lets past the line
constexpr float kBonusInCash = 3.2F;    // a bonus is worth this much cash,
constexpr float kBonusBesides = 4.4F;   // and this much more
constexpr float kTwoCellsShort = 1.5F;  // early: the part of a bonus that a cross earns
constexpr float kThreeCellsShort = 1.3F;

// Early: what an ability adds to its horse's worth, in the order of the enum.
constexpr std::array<float, kAbilityNames.size()> kAbilityWorth{0,                             //
                                                                55, 4, 0, 6,  0,  13, 0,  25,  //
                                                                0,  3, 0, 0,  0,  12, 19, 17,  //
                                                                0,  0, 0, 40, 12, 0,  15, 2};

Numbers restricted(Horses horses, Numbers worth) { return among(horses) ? worth : all(kNever); }
float best(Horses horses, Numbers worth) { return largest(restricted(horses, worth))[0]; }

struct Ratings {
  std::array<Numbers, (kActions + kHorses - 1) / kHorses> blocks;

  Numbers& from(Action first) { return blocks[first / kHorses]; }
  float of(Action action) const {
    return action == kSkip ? 0 : blocks[action / kHorses][action % kHorses];
  }
};

// Advises the player whose turn it is.
class Adviser {
 public:
  Adviser(const Game& game, const CardValues& cards, const State& state)
      : game_(game), cards_(cards), state_(state), sheet_(state.sheet()), forecast_(state.race) {
    value_horses();
    const float rounds = forecast_.rounds_left;
    time_ = std::min(1.0F, rounds * (1 / kLongRace));
    // Cash is worth more than its face while there are more good bets to come than it can pay for.
    const float shortage = std::max(0.0F, 1 - (sheet_.cash / (1 + (kSpendingRate * rounds))));
    dollar_ = 1 + (kCashPremium * shortage * std::max(0.0F, best(state.race.racing, payout_) - 1));
  }

  // Rates at least the options of the decision.
  void rate(Ratings& ratings) const {
    const Pending& pending = state_.pending;
    const Action first = state_.choices.first;
    if (state_.decision == Decision::kAction) {
      rate_turn(ratings);
    } else if (first == kConcession) {
      rate_boxes(ratings);
    } else if (first == kMark) {
      ratings.from(kMark) = mark_;
    } else if (first == kBonus) {
      rate_bonuses(ratings);
    } else if (first == kFurther) {
      ratings.from(kFurther) = all(best_use(pending.bonus) / 3);
    } else if (pending.bonus != Bonus::kNone) {
      ratings.from(first) = targets(pending.bonus);
    } else {
      ratings.from(first) = first == kFreeBet ? bets(2) : ability_moves();
    }
  }

 private:
  void value_horses() {
    // The player's stakes, less those of the average rival.
    Numbers staked{};
    for (int seat = 0; seat < game_.players(); ++seat) {
      staked += to_numbers(std::bit_cast<Integers>(state_.sheets[seat].bets));
    }
    const float rival = 1.0F / (game_.players() - 1);
    const Numbers backs =
        (to_numbers(std::bit_cast<Integers>(sheet_.bets)) * (1 + rival)) - (staked * rival);
    const Numbers owns = only(sheet_.owned, all(1 + rival)) - only(~state_.unowned, all(rival));
    payout_ = forecast_.also_ran;
    Numbers placed{};
    Numbers interest{};  // the gain as a horse grows stronger, by the logarithm of its strength
    for (int place = 0; place < kPlaces; ++place) {
      const Numbers chance = forecast_.chance[place];
      const auto odds = std::bit_cast<Numbers>(cards_.odds[place]);
      const auto next_odds = std::bit_cast<Numbers>(cards_.odds[place + 1]);
      const float purse = kPurse[place];
      const float next_purse = place + 1 < kPlaces ? kPurse[place + 1] : 0;
      payout_ += chance * odds;
      purse_ += chance * purse;
      placed += chance;
      // A horse that gains this place takes it from the others that are in doubt.
      const Numbers doubt = placed * (1 - placed);
      const Numbers gain = doubt * ((backs * (odds - next_odds)) + (owns * (purse - next_purse)));
      interest += gain - (doubt * sum(gain) / (sum(doubt) + 1e-3F));
    }
    step_ = kStepWeight * interest / forecast_.distance;
    mark_ = kMarkWeight * interest / forecast_.pace;
  }

  Numbers moves(float steps) const {
    return step_ * (between(0, forecast_.position + steps, kFinish - 1) - forecast_.position);
  }

  Numbers ability_moves() const {
    Numbers worth{};
    for (const int target : Members(state_.choices.offsets)) {
      const auto [horses, steps] = game_.move_of(state_.pending.ability, state_.race, target);
      worth[target] = sum(only(horses, moves(steps)))[0];
    }
    return worth;
  }

  // What they bring in, whatever they cost.
  Numbers bets(float dollars) const {
    return (dollars * payout_) + only(sheet_.helmets() * sheet_.can(kFancyHat), all(dollar_));
  }

  Numbers ownership() const {
    Numbers worth = kPurseWeight * purse_;
    const auto add = [&](Ability ability, float dollars) {
      worth += only(game_.carrying(ability), all(dollars));
    };
    add(kLaundryDay, 2 * (sheet_.sets() == 0));
    add(kGoldenCorral, 10 * (count_of(sheet_.owned) >= 2));
    add(kLoneRanger, 2 * count_of(sheet_.helmets() ^ sheet_.jerseys()));
    add(kBreadLine, 3 * full_rows(sheet_.crossed()));
    const bool fills_corral = sheet_.can(kGoldenCorral) && count_of(sheet_.owned) == 2;
    return worth + (time_ * std::bit_cast<Numbers>(cards_.early_worth)) + (10.0F * fills_corral) -
           only(game_.carrying(kPieInTheSky), 10 * forecast_.unplaced);
  }

  // A helmet or a jersey, as part of a set.
  Numbers clothes() const {
    const bool is_ranger = sheet_.can(kLoneRanger);
    const bool spoils_laundry = sheet_.can(kLaundryDay) && sheet_.sets() == 0;
    const float set = kSetValue - (2 * is_ranger) - (3 * spoils_laundry);
    const Numbers placement = only(state_.race.racing * sheet_.can(kProductPlacement), 2 * payout_);
    return among(sheet_.helmets() | sheet_.jerseys()) ? set + placement
                                                      : all((kHalfSet * time_) + is_ranger);
  }

  Numbers helmets() const {
    return clothes() + only(state_.race.racing, kLateBets * time_ * payout_);
  }

  Numbers jerseys() const {
    const Integers cards = unpack(std::bit_cast<Packed>(state_.race.marks));
    Numbers best_mark{};  // on each card
    for (int horse = 0; horse < kHorses; ++horse) {
      best_mark = larger(best_mark, (cards & (1 << horse)) == 0 ? all(mark_[horse]) : Numbers{});
    }
    return clothes() + (best_mark * (1 + (0.5F * sheet_.can(kDoubleCrosser))));
  }

  void rate_boxes(Ratings& ratings) const {
    // The part of a bonus that a cross earns, by the cells that its row or column still lacks.
    const std::array<float, kSide + 1> parts{0, 1, kTwoCellsShort * time_, kThreeCellsShort * time_,
                                             kThreeCellsShort * time_};
    const auto part = [&](Cells line) { return parts[count_of(line & ~sheet_.crossed())]; };
    const float bonus = (kBonusInCash * dollar_) + kBonusBesides;
    const float row_bonus = bonus + (3 * sheet_.can(kBreadLine));
    Numbers columns;
    for (int cell = 0; cell < kHorses; ++cell) columns[cell] = part(column_through(cell));
    for (int cell = 0; cell < kCells; cell += kHorses) {
      const Numbers rows = among(row_through(0)) ? all(part(row_through(cell)))
                                                 : all(part(row_through(cell + kSide)));
      ratings.from(kConcession + cell) = (rows * row_bonus) + (columns * bonus);
    }
    ratings.from(kHelmet) = helmets();
    ratings.from(kJersey) = jerseys();
  }

  void rate_turn(Ratings& ratings) const {
    rate_boxes(ratings);
    ratings.from(kBuy) = ownership() - (dollar_ * std::bit_cast<Numbers>(cards_.prices));
    const Numbers cost = only(~Game::free_to_back(sheet_), all(dollar_));
    for (int dollars = 1; dollars <= kLargestBet; ++dollars) {
      ratings.from(kBet + ((dollars - 1) * kHorses)) =
          bets(dollars) - (static_cast<float>(dollars) * cost);
    }
    if (sheet_.can(kStrungAlong)) ratings.from(kBet) += larger(Numbers{}, moves(1));
    const float wild = std::min(kWildAtMost, forecast_.rounds_left * kWildPerRound);
    const TurnActions needs_wild = ~Game::without_a_wild(sheet_, state_.rolled);
    for (Action first = 0; first < kTurnActions; first += kHorses) {
      ratings.from(first) -= only(needs_wild >> first, all(wild));
    }
  }

  Numbers targets(Bonus bonus) const {
    if (moves_horses(bonus)) return moves(steps_of(bonus, state_.pending.further));
    if (bonus == Bonus::kFreeBet) return bets(sheet_.can(kThreeFourFive) ? 5 : 3);
    if (bonus == Bonus::kFreeHorse) return ownership();
    return bonus == Bonus::kHelmet ? helmets() : jerseys();
  }

  float best_use(Bonus bonus) const {
    if (bonus == Bonus::kCash) return dollar_ * (sheet_.can(kSilverSpoon) ? 9 : 7);
    const Numbers worth = restricted(Game::targets_of(bonus, state_).offsets, targets(bonus));
    const Numbers first = largest(worth);
    if (!moves_two(bonus)) return first[0];
    return first[0] + largest(worth < first ? worth : Numbers{})[0];
  }

  void rate_bonuses(Ratings& ratings) const {
    ratings.from(kBonus) = ratings.from(kBonus + kHorses) = Numbers{};
    for (const int bonus : Members(state_.choices.offsets)) {
      ratings.from(kBonus + bonus)[bonus % kHorses] = best_use(static_cast<Bonus>(bonus));
    }
  }

  const Game& game_;
  const CardValues& cards_;
  const State& state_;
  const Sheet& sheet_;
  Forecast forecast_;
  Numbers payout_;   // of a $1 bet
  Numbers purse_{};  // to its owner
  Numbers step_;     // what one step forward adds to the player's lead
  Numbers mark_;     // and what one more mark adds
  float time_;       // 1 while there is plenty, and 0 in the last round
  float dollar_;
};

}  // namespace

CardValues::CardValues(const Stable& stable) {
  for (int horse = 0; horse < kHorses; ++horse) {
    for (int place = 0; place < kPlaces; ++place) odds[place][horse] = stable[horse].odds[place];
    odds[kPlaces][horse] = 1;
    prices[horse] = stable[horse].price;
    early_worth[horse] = kAbilityWorth[static_cast<int>(stable[horse].ability)];
  }
}

void Heuristic::rate(const State& state, int /*seat*/, Actions legal,
                     std::span<float> ratings) const {
  Ratings rated;
  Adviser(game_, cards_, state).rate(rated);
  std::ranges::transform(legal, ratings.begin(), [&](Action action) { return rated.of(action); });
}

// The action that `rate` puts first, found without a list.
Action Heuristic::rollout_action(const State& state, int /*seat*/, Rng& /*rng*/) const {
  const auto [offsets, first, may_skip] = state.choices;
  if (state.choices.count() == 1) return first + lowest(offsets);
  Ratings rated;
  Adviser(game_, cards_, state).rate(rated);
  if (first == kFurther) return rated.of(kFurther) >= 0 ? kFurther : kSkip;
  const int span = first == kConcession ? (may_skip ? kBuy : kTurnActions) : highest(offsets) + 1;
  Numbers most = all(kNever);
  Numbers ids{};
  for (int offset = 0; offset < span; offset += kHorses) {
    const Numbers worth = restricted(offsets >> offset, rated.from(first + offset));
    ids = worth > most ? Numbers{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<float>(offset) : ids;
    most = larger(worth, most);
  }
  const Numbers top = largest(most);
  if (may_skip && top[0] < 0) return kSkip;
  return first - static_cast<int>(largest(most == top ? -ids : all(kNever))[0]);
}

}  // namespace playout::longshot
