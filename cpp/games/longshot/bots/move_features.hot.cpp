// What a network's policy is told of each move: what the rules of thumb think of it, and the
// chances of its horse and the stakes in that.
#include <algorithm>
#include <array>
#include <cmath>

#include "games/longshot/bots/features.hpp"
#include "games/longshot/bots/horse_values.hpp"

namespace playout::longshot {
namespace {

constexpr int kKinds = kKindNames.size();
constexpr auto kInputsOfKinds = [] {
  std::array<int, kKinds> inputs{};
  inputs.fill(100);
  return inputs;
}();

// Most numbers are small, and differences between those matter most.
Blend both_ways(float number, int knots_a_side) {
  const auto middle = static_cast<float>(knots_a_side);
  return {middle + std::copysign(std::sqrt(std::abs(number)), number), (2 * knots_a_side) + 1};
}

class MoveScene {
 public:
  MoveScene(const Game& game, const State& state, const RaceOdds& odds, const Heuristic& heuristic,
            MoveDescriber& out)
      : game_(game),
        state_(state),
        sheet_(state.sheet()),
        odds_(odds),
        out_(out),
        horses_(game, odds) {
    ActionList legal;
    Game::legal(state, state.turn, legal);
    std::array<float, kActions> ratings;
    heuristic.rate(state, state.turn, legal, ratings);
    for (int index = 0; index < legal.size(); ++index) {
      ratings_[legal[index]] = ratings[index];
      best_rating_ = std::max(best_rating_, ratings[index]);
    }
    const float rival = 1.0F / static_cast<float>(game.players() - 1);
    for (int seat = 0; seat < game.players(); ++seat) {
      const Sheet& sheet = state.sheets[seat];
      const float part = seat == state.turn ? 1 : -rival;
      for (int horse = 0; horse < kHorses; ++horse)
        backs_[horse] += part * static_cast<float>(sheet.bets[horse]);
      for (const int horse : Members(sheet.owned)) owns_[horse] += part;
      lead_ += part * static_cast<float>(sheet.cash);
    }
    for (int horse = 0; horse < kHorses; ++horse) {
      lead_ += (backs_[horse] * horses_.payout[horse]) + (owns_[horse] * horses_.purse[horse]);
    }
  }

  void describe_position() const {
    out_.between({std::sqrt(odds_.rounds_left) * 1.5F, 10});
    out_.between({std::sqrt(static_cast<float>(std::max(sheet_.cash, 0))) * 1.5F, 9});
    out_.one_of(sheet_.wilds, kWilds + 1);
    out_.one_of(static_cast<int>(state_.decision), kDecisionNames.size());
    out_.one_of(static_cast<int>(state_.pending.bonus), kBonuses + 1);
    out_.one_of(static_cast<int>(state_.pending.ability), kAbilities);
    out_.some_of(sheet_.abilities, kAbilities);
    out_.between(both_ways(lead_ / 4, 4));
    out_.between(both_ways(best_rating_, 6));
    out_.one_of(game_.players() - 2, 4);
  }

  void describe(Action action) const {
    const auto [kind, horse, dollars, bonus] = kMeanings[action];
    const int number = static_cast<int>(kind);
    out_.begin_move(kind == Kind::kBonus ? kKinds + static_cast<int>(bonus) : number, number);
    out_.between({std::sqrt(best_rating_ - ratings_[action]) * 2, 14});
    out_.number(state_.decision == Decision::kAction &&
                !has(Game::without_a_wild(sheet_, state_.rolled), action % kTurnActions));
    if (kind == Kind::kConcession) return describe_cell(action);
    if (kind == Kind::kBonus) {
      const int index = static_cast<int>(bonus);
      return out_.one_of((index * 3) + sheet_.boxes_left[index] - 1, 3 * kBonuses);
    }
    if (horse == kNoHorse) return;
    const HorseCard& card = game_.stable()[horse];
    out_.between({std::sqrt(horses_.payout[horse]) * 4, 13});
    if (kind == Kind::kBuy || kind == Kind::kFreeHorse) {
      out_.between(both_ways(
          horses_.purse[horse] - static_cast<float>(card.price * (kind == Kind::kBuy)), 5));
      return out_.one_of(static_cast<int>(card.ability), kAbilities);
    }
    const float stake = (backs_[horse] * card.odds[1]) + (owns_[horse] * kPurse[1]);
    if (kind == Kind::kMark || kind == Kind::kForward || kind == Kind::kBack) {
      out_.between(both_ways(stake / 6, 4), {horses_.placed[horse] * 4, 5});
      out_.one_of(state_.race.position(horse), kFinish);
      return out_.one_of(odds_.times_marked[horse], 6);
    }
    out_.between(both_ways(stake / 6, 4));
    if (kind == Kind::kBet)
      out_.between({std::sqrt(horses_.payout[horse]) * 2, 7}, dollars - 1, kLargestBet);
    const int worn = has(sheet_.helmets(), horse) + (2 * has(sheet_.jerseys(), horse));
    out_.one_of((4 * worn) + std::min(state_.race.position(horse) / 4, 3), 16);
  }

 private:
  void describe_cell(int cell) const {
    const auto lacks = [&](Cells line) { return count_of(line & ~sheet_.crossed()) - 1; };
    out_.one_of((lacks(row_through(cell)) * kSide) + lacks(column_through(cell)), kCells);
    out_.one_of(count_of(kNumbered[kGrid[cell] - 1] & static_cast<Cells>(~sheet_.crossed())), 3);
  }

  const Game& game_;
  const State& state_;
  const Sheet& sheet_;
  const RaceOdds& odds_;
  MoveDescriber& out_;
  std::array<float, kActions> ratings_;  // of the legal actions
  float best_rating_ = -1e30F;
  HorseValues horses_;
  ByHorse<float> backs_{};  // the mover's bets and horses, less those of the average rival
  ByHorse<float> owns_{};
  float lead_ = 0;
};

}  // namespace

[[gnu::flatten]] PolicyShape Features::describe_moves(const State& state, int /*seat*/,
                                                      Actions moves, MoveDescription& description) {
  MoveDescriber out(description, moves.size(), kInputsOfKinds);
  const MoveScene scene(game_, state, odds_of(state.race), heuristic_, out);
  scene.describe_position();
  for (const Action move : moves) scene.describe(move);
  return out.finish(kKinds + kBonuses);
}

}  // namespace playout::longshot
