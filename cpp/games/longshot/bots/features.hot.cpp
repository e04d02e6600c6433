#include "games/longshot/bots/features.hpp"

#include <algorithm>
#include <cmath>

#include "core/logistic.hpp"
#include "games/longshot/bots/horse_values.hpp"

namespace playout::longshot {
namespace {

constexpr float kUnit = 25;  // dollars
constexpr int kTimes = 5;

// Inputs stay small whatever the stakes.
float tamed(float dollars) { return std::clamp(dollars / kUnit, -12.0F, 12.0F); }

class Scene {
 public:
  Scene(const Game& game, const State& state, const RaceOdds& odds, int seat)
      : game_(game),
        state_(state),
        race_(state.race),
        odds_(odds),
        seat_(seat),
        own_(state.sheets[seat]),
        time_(std::sqrt(odds.rounds_left) * 0.7F, kTimes),
        horses_(game, odds) {
    weigh_rivals();
  }

  int describe(Description& description) {
    Describer out(description);
    for (int horse = 0; horse < kHorses; ++horse) {
      horse == 0 ? out.begin(Role::kTable) : out.begin_another(Role::kTable);
      describe_horse(horse, out);
    }
    const float rounds = odds_.rounds_left;
    guess_.spread = std::sqrt(variance_ + (20 * rounds) + 9);
    for (int place = 0; place < game_.players(); ++place) {
      const int owner = seat_after(seat_, place, game_.players());
      place == 0 ? out.begin(Role::kOwn) : out.begin_another(Role::kRival, weights_[owner]);
      describe_standing(owner, out);
      describe_sheet(state_.sheets[owner], out);
      describe_prospects(state_.sheets[owner], out);
      describe_turn(owner, out);
    }
    return out.finish(guess_);
  }

 private:
  // The viewer plays against a mixture of the rivals, in which the richer ones count for more.
  void weigh_rivals() {
    ByPlayer<float> money{};
    float most = -1e30F;
    for (int seat = 0; seat < game_.players(); ++seat) {
      const Sheet& sheet = state_.sheets[seat];
      money[seat] = static_cast<float>(game_.certain_money(sheet));
      for (int horse = 0; horse < kHorses; ++horse)
        money[seat] += sheet.bets[horse] * horses_.payout[horse];
      for (const int horse : Members(sheet.owned)) money[seat] += horses_.purse[horse];
      for (const int horse : Members(sheet.owned & game_.carrying(Ability::kPieInTheSky))) {
        money[seat] -= kPieInTheSkyCosts * (1 - horses_.placed[horse]);
      }
      if (seat != seat_) most = std::max(most, money[seat]);
    }
    const float per_dollar = 1 / (5 + (1.5F * odds_.rounds_left));
    float total = 0;
    for (int seat = 0; seat < game_.players(); ++seat) {
      if (seat == seat_) continue;
      weights_[seat] = money[seat] == most ? 1 : exponential((money[seat] - most) * per_dollar);
      total += weights_[seat];
    }
    guess_.lead = money[seat_];
    for (int horse = 0; horse < kHorses; ++horse) {
      backs_[horse] = static_cast<float>(own_.bets[horse]);
      owns_[horse] = has(own_.owned, horse);
    }
    for (int seat = 0; seat < game_.players(); ++seat) {
      if (seat == seat_) continue;
      const Sheet& sheet = state_.sheets[seat];
      const float weight = weights_[seat] /= total;
      guess_.lead -= weight * money[seat];
      for (int horse = 0; horse < kHorses; ++horse) backs_[horse] -= weight * sheet.bets[horse];
      for (const int horse : Members(sheet.owned)) owns_[horse] -= weight;
      for (const int horse : Members(sheet.helmets())) rival_helmets_[horse] += weight;
    }
  }

  void describe_horse(int horse, Describer& out) {
    const HorseCard& card = game_.stable()[horse];
    float mean = 0;  // of what the horse adds to the viewer's lead
    float square = 0;
    for (int place = 0; place < kPlaces; ++place) {
      const float gain = (backs_[horse] * card.odds[place]) + (owns_[horse] * kPurse[place]);
      mean += odds_.chance[place][horse] * gain;
      square += odds_.chance[place][horse] * gain * gain;
    }
    variance_ += std::max(0.0F, square - (mean * mean));
    const float racing = has(race_.racing, horse);
    const float stake =
        racing * tamed((backs_[horse] * card.odds[1]) + (owns_[horse] * kPurse[1])) / 2;
    const int position = race_.position(horse);
    const Blend placed(horses_.placed[horse] * 5, 6);
    out.one_of(position, kFinish + 1);
    out.one_of(position, kFinish, stake);
    out.one_of(odds_.times_marked[horse], kHorses + 1, racing);
    out.one_of(odds_.times_marked[horse], kHorses + 1, stake);
    out.between(placed, time_, stake);
    out.between(time_, racing * tamed(mean));
    out.between({std::sqrt(horses_.payout[horse]) * 2.5F, 9}, position >= kNoBetLine, 2, racing);
    out.between(time_, racing);
    const float profit = racing * std::clamp(horses_.payout[horse] - 1, 0.0F, 12.0F) / 4;
    out.between({position / 4.0F, 5},
                profit * (has(own_.helmets(), horse) - rival_helmets_[horse]));
    const float for_sale = has(state_.for_sale(), horse);
    out.between({(horses_.purse[horse] - card.price + 10) / 8, 6}, for_sale);
    out.one_of(static_cast<int>(card.ability), kAbilities, for_sale);
  }

  void describe_standing(int owner, Describer& out) const {
    const float is_own = owner == seat_;
    out.between({std::sqrt(odds_.rounds_left) * 2, 14});
    out.one_of(game_.players() - 2, kMaxPlayers - 1);
    out.between({4 + (1.5F * guess_.lead / guess_.spread), 9}, is_own);
    out.between({std::sqrt(guess_.spread) / 1.5F, 8}, is_own);
  }

  void describe_sheet(const Sheet& sheet, Describer& out) const {
    out.between({std::sqrt(static_cast<float>(std::max(sheet.cash, 0))) * 1.5F, 10}, time_);
    out.one_of(sheet.cash, 12, sheet.cash < 12);
    out.between(time_, sheet.wilds, kWilds + 1);
    for (int bonus = 0; bonus < kBonuses; ++bonus) {
      out.number(static_cast<float>(kBonusBoxes[bonus] - sheet.boxes_left[bonus]));
    }
    for (const int ability : Members(sheet.abilities)) out.put(ability * kTimes, time_);
    out.pass(kAbilities * kTimes);
    out.one_of(count_of(sheet.owned), 5);
    out.between(time_, count_of(sheet.helmets() & ~sheet.jerseys()) / 2.0F);
    out.between(time_, count_of(sheet.jerseys() & ~sheet.helmets()) / 2.0F);
    out.one_of(count_of(sheet.sets()), kHorses + 1);
    // Rows and columns, by the cells that they lack.
    for (const bool is_row : {true, false}) {
      std::array<float, kSide + 1> lines{};
      for (int line = 0; line < kSide; ++line) {
        const Cells cells = is_row ? row_through(line * kSide) : column_through(line);
        lines[count_of(cells & ~sheet.crossed())] += 0.5F;
      }
      for (int lacking = 0; lacking < kSide; ++lacking) out.between(time_, lines[lacking]);
    }
    out.between(time_, count_of(finishing_numbers(sheet)), 6);
  }

  // The cells that would complete a line.
  static Cells finishing_cells(const Sheet& sheet) {
    Cells cells = 0;
    for (int line = 0; line < kSide; ++line) {
      for (const Cells all : {row_through(line * kSide), column_through(line)}) {
        const Cells lacking = all & ~sheet.crossed();
        cells |= count_of(lacking) == 1 ? lacking : 0;
      }
    }
    return cells;
  }

  static Horses finishing_numbers(const Sheet& sheet) {
    Horses numbers = 0;
    for (const int cell : Members(finishing_cells(sheet))) numbers |= bit(kGrid[cell] - 1);
    return numbers;
  }

  // The best that the player could do with a bet, a purchase or a bonus.
  void describe_prospects(const Sheet& sheet, Describer& out) const {
    float best_bet = 0;
    float all_bets = 0;
    for (const int horse : Members(state_.open_to_bets(sheet))) {
      best_bet = std::max(best_bet, horses_.payout[horse]);
      all_bets += std::max(0.0F, horses_.payout[horse] - 1);
    }
    float best_purse = 0;
    float best_buy = 0;
    for (const int horse : Members(state_.for_sale())) {
      const int price = game_.stable()[horse].price;
      best_purse = std::max(best_purse, horses_.purse[horse]);
      if (price <= sheet.cash) best_buy = std::max(best_buy, horses_.purse[horse] - price);
    }
    const float purse = std::min(sheet.cash, 12) / 12.0F;
    const float wilds = sheet.wilds / float{kWilds};
    const auto is_left = [&](Bonus bonus) { return sheet.boxes_left[static_cast<int>(bonus)] > 0; };
    out.between(time_, purse * tamed(2 * all_bets));
    out.between(time_, std::min(sheet.cash, kLargestBet) * wilds * tamed(2 * best_bet));
    out.number(is_left(Bonus::kFreeBet) * tamed(3 * best_bet));
    out.number(is_left(Bonus::kFreeHorse) * tamed(best_purse));
    out.between(time_, sheet.wilds > 0, 2, tamed(best_buy));
  }

  // What the roll offers to a player who is still to use it, and what is in progress.
  void describe_turn(int owner, Describer& out) const {
    const int players = game_.players();
    const Sheet& sheet = state_.sheets[owner];
    const int order = seat_after(owner, players - state_.roller, players);
    const int turns_taken = seat_after(state_.turn, players - state_.roller, players);
    const bool is_rolled = state_.movement > 0;
    const bool is_midway = owner == state_.turn && state_.decision != Decision::kAction;
    const bool is_to_come = is_rolled && order >= turns_taken && !is_midway;
    const int status = is_to_come ? 2 + (order > turns_taken) : is_rolled;
    out.one_of((3 * status) + std::min(order, 2), 12);
    const int horse = state_.rolled;
    const int price = game_.stable()[horse].price;
    const bool may_bet = is_to_come && has(state_.open_to_bets(sheet), horse);
    const bool may_buy = is_to_come && has(state_.for_sale(), horse) && price <= sheet.cash;
    const float bet = std::min(sheet.cash, kLargestBet) * (horses_.payout[horse] - 1);
    out.between({bet / 5, 6}, may_bet);
    out.between({(horses_.purse[horse] - price + 8) / 8, 6}, may_buy);
    out.one_of(static_cast<int>(game_.stable()[horse].ability), kAbilities, may_buy);
    out.one_of(has(sheet.helmets(), horse) + (2 * has(sheet.jerseys(), horse)), 4, is_to_come);
    const int cells = count_of(kNumbered[horse] & static_cast<Cells>(~sheet.crossed()));
    out.one_of(has(finishing_numbers(sheet), horse) ? 3 : cells, 4, is_to_come);
    const Pending& pending = state_.pending;
    out.one_of(static_cast<int>(state_.decision), kDecisionNames.size(), is_midway);
    out.one_of(static_cast<int>(pending.bonus), kBonuses + 1, is_midway);
    out.one_of(static_cast<int>(pending.ability), kAbilities, is_midway);
    out.number(static_cast<float>(is_midway * pending.bonuses_owed));
  }

  const Game& game_;
  const State& state_;
  const Race& race_;
  const RaceOdds& odds_;
  int seat_;
  const Sheet& own_;
  Blend time_;
  HorseValues horses_;
  ByPlayer<float> weights_{};
  ByHorse<float> backs_{};  // the viewer's bets and horses, less the rivals'
  ByHorse<float> owns_{};
  ByHorse<float> rival_helmets_{};
  float variance_ = 0;
  Guess guess_{.unit = kUnit};
};

}  // namespace

[[gnu::flatten]] int Features::describe(const State& state, int seat, Description& description) {
  return Scene(game_, state, odds_of(state.race), seat).describe(description);
}

}  // namespace playout::longshot
