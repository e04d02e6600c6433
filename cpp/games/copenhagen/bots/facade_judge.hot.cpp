#include "games/copenhagen/bots/facade_judge.hpp"

namespace playout::copenhagen {
namespace {

using namespace weights;

constexpr int kLines = FacadeJudge::kLines;
constexpr int kRun = FacadeJudge::kRun;

// By line, whether it has a brick, and the number of its filled cells.
using LineWorth = std::array<std::array<std::array<int, kHeight + kRun>, 2>, kLines>;

constexpr LineWorth line_worth(const Coats& coats) {
  LineWorth worth{};
  for (int line = 0; line < kLines; ++line) {
    const bool is_row = line < kHeight;
    const int length = is_row ? kWidth : kHeight;
    const int points = is_row ? kRowPoints : kColumnPoints;
    const bool has_coat =
        has(is_row ? coats.rows : coats.columns, lowest(FacadeJudge::cells_of(line)));
    for (int filled = 0; filled <= length; ++filled) {
      const int share = is_row ? kRowShare[filled] : kColumnShare[filled];
      const int window_share = is_row ? kWindowRowShare[filled] : kWindowColumnShare[filled];
      const int scored = filled == length ? points << FacadeJudge::kPointsShift : 0;
      worth[line][1][filled] = (share * points) + (has_coat ? share * kCoat / kPoint : 0) + scored;
      worth[line][0][filled] = worth[line][1][filled] + (window_share * points) + scored;
    }
  }
  return worth;
}
constexpr std::array<LineWorth, 2> kLineWorth{line_worth(coats_under(Rules::kRace)),
                                              line_worth(coats_under(Rules::kEndCard))};

}  // namespace

FacadeJudge::FacadeJudge(const Player& player, Rules rules, int target)
    : filled_(player.facade.filled),
      coats_(coats_under(rules).cells),
      untidiness_(untidiness(filled_)),
      // Less half a point, since a loss of worth borrows from the points.
      winning_gain_(((2 * (target - player.score)) - 1) * (1 << (kPointsShift - 1))) {
  const Cells bricks = filled_ & ~player.facade.windows;
#pragma GCC unroll 14
  for (int line = 0; line < kLines; ++line) {
    const auto& worth = kLineWorth[static_cast<int>(rules)][line];
    const int filled = count_of(filled_ & cells_of(line));
    const int* as_it_is = &worth[(bricks & cells_of(line)) != 0][filled];
    const int* with_brick = &worth[1][filled];
    for (int squares = 0; squares < kRun; ++squares) {
      gains_[(2 * line * kRun) + squares] = as_it_is[squares] - *as_it_is;
      gains_[(((2 * line) + 1) * kRun) + squares] = with_brick[squares] - *as_it_is;
    }
  }
}

}  // namespace playout::copenhagen
