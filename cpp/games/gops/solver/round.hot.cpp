#include "games/gops/solver/round.hpp"

#include "core/error.hpp"

namespace playout::gops::solver {
namespace {

constexpr int kMirrored = kResults.size();

[[noreturn]] void refuse() {
  throw InputError(
      "this solution does not hold the position, which play cannot reach from its start: "
      "solve from the position itself, with solve(game, view=view)");
}

template <class T>
T held(const std::optional<T>& found) {
  if (!found) refuse();
  return *found;
}

Lanes in_every_lane(double number) {
  Lanes lanes{};
  for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = number;
  return lanes;
}

}  // namespace

RoundStakes::RoundStakes(Stakes stakes, const Problem& problem, const Layer& next)
    : points(problem.objective == Objective::kPoints ? stakes.pot : 0) {
  for (const Result result : kResults) {
    const Stakes after = stakes.after(result, problem);
    slots[result] = held(next.stakes.find(after));
    slots[kMirrored + result] = held(next.stakes.find(after.mirrored()));
  }
}

RoundHands::RoundHands(Hands hands, const Layer& next)
    : mine_(hands.mine, hands.theirs), theirs_(hands.theirs, hands.mine) {
  for (int i = 0; i < mine_.count; ++i) {
    for (int j = 0; j < theirs_.count; ++j) {
      const int mine = mine_.cards[i];
      const int theirs = theirs_.cards[j];
      const auto [index, mirrored] = held(next.hands.find(hands.after(mine, theirs)));
      cells_[i][j] = {next.block_starts[index], next.block_starts[index + 1], mirrored ? -1.0 : 1.0,
                      result_of(mine, theirs) + (mirrored ? kMirrored : 0)};
    }
  }
}

void RoundHands::check_holds(const RoundStakes& stakes) const {
  for (int i = 0; i < mine_.count; ++i) {
    for (int j = 0; j < theirs_.count; ++j) {
      const Cell& cell = cells_[i][j];
      if (cell.block_start + stakes.slots[cell.slot] >= cell.block_end) refuse();
    }
  }
}

void RoundHands::fill_with(MatrixGames& games, Lanes pot, const auto& later_of) const {
  const std::array<Lanes, 2 * kResults.size()> gains{pot, Lanes{}, -pot, pot, Lanes{}, -pot};
  games.rows = mine_.count;
  games.columns = theirs_.count;
  for (int i = 0; i < mine_.count; ++i) {
    for (int j = 0; j < theirs_.count; ++j) {
      const Cell& cell = cells_[i][j];
      games.payoff[i][j] = gains[cell.slot] + later_of(cell) * cell.sign;
    }
  }
}

void RoundHands::fill(MatrixGames& games, const std::array<const RoundStakes*, kLanes>& stakes,
                      const double* next_values) const {
  Lanes pot{};
  for (int lane = 0; lane < kLanes; ++lane) pot[lane] = stakes[lane]->points;
  fill_with(games, pot, [&](const Cell& cell) {
    const double* block = next_values + cell.block_start;
    Lanes later{};
    for (int lane = 0; lane < kLanes; ++lane) later[lane] = block[stakes[lane]->slots[cell.slot]];
    return later;
  });
}

void RoundHands::fill(MatrixGames& games, const RoundStakes& stakes,
                      const std::function<double(std::uint64_t)>& next_value) const {
  fill_with(games, in_every_lane(stakes.points), [&](const Cell& cell) {
    return in_every_lane(next_value(cell.block_start + stakes.slots[cell.slot]));
  });
}

}  // namespace playout::gops::solver
