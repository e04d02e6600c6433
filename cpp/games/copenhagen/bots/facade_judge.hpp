// What a tile adds to a facade, by rule of thumb: progress in its lines, and a compact shape.
#pragma once

#include <array>
#include <cstdint>

#include "games/copenhagen/bots/weights.hpp"
#include "games/copenhagen/rules/state.hpp"

namespace playout::copenhagen {

class FacadeJudge {
 public:
  FacadeJudge(const Player& player, Rules rules, int target);

  // A build's worth is the sum of these two, of which only the second depends on its brick.
  int shape_worth(Cells cells) const {
    return (weights::kCoat * count_of(cells & coats_)) + untidiness_ - untidiness(filled_ | cells);
  }
  int lines_worth(Action build) const { return worth(kCrossings[build - kFirstBuild]); }

  int white_worth(int cell) const {
    return shape_worth(bit<Cells>(cell)) + worth(kCrossings[kPlacements + cell]);
  }

  static constexpr int kLines = kHeight + kWidth;  // the rows, and then the columns
  static constexpr int kRun = 8;                   // room for 0 to 5 squares, in one vector
  static constexpr int kPointsShift = 16;

  static constexpr Cells cells_of(int line) {
    return line < kHeight ? kGround << (line * kWidth) : kLeftEdge << (line - kHeight);
  }

  // The lines that a tile crosses, at most six, as places in `gains_`; 0 stands for none.
  using Crossings = std::array<std::uint8_t, kLargest + 1>;

 private:
  int worth(const Crossings& crossings) const {
    int gain = 0;
#pragma GCC unroll 6
    for (const std::uint8_t place : crossings) gain += gains_[place];
    return static_cast<std::int16_t>(gain) + (weights::kWin * (gain >= winning_gain_));
  }

  static int untidiness(Cells filled) {
    return (weights::kOverhang * count_of(~filled & (filled >> kWidth))) +
           (weights::kEdge * count_of((filled ^ (filled >> 1)) & ~kRightEdge));
  }

  // For each placement, and then for a white tile on each cell.
  static const std::array<Crossings, kPlacements + kCells> kCrossings;

  Cells filled_;
  Cells coats_;
  int untidiness_;
  int winning_gain_;
  // By line, whether the tile puts its brick there, and the squares that it puts there: the worth
  // that is gained, plus the points scored, shifted up.
  std::array<int, kLines * 2 * kRun> gains_;
};

}  // namespace playout::copenhagen
