// What a network is told of Copenhagen: a part for each player.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "games/copenhagen/rules/rules.hpp"
#include "learn/description.hpp"

namespace playout::copenhagen {

class Features {
 public:
  static constexpr int kVersion = 1;  // raised when an input changes its meaning
  static constexpr int kWidth = 24;   // the moves that are judged at each decision
  static constexpr int kTrainingWidth = 24;
  static constexpr int kSearchPositions = 5000;  // these two are the defaults of `expert`
  static constexpr int kSearchDepth = 2;

  explicit Features(const Game& game);

  static float point_worth() { return 0.015F; }  // as a share of the win
  int describe(const State& state, int seat, Description& description);

  // The takes, the builds of each tile, and the white tiles; every other action stands alone.
  static int family(Action action) {
    if (action < kFirstBuild) return -1;
    if (action >= kFirstWhite && action < kFirstGain) return -2;
    if (action >= kEndTurn) return action;
    const Placement tile = placement_of(action);
    return (tile.colour * kSizes) + tile.size;
  }

 private:
  // Where a tile can go on a facade, as a bit for each of these.
  enum Room : std::uint8_t { kAnywhere = 1, kTouching = 2, kFlush = 4, kFlushAndTouching = 8 };

  struct Rooms {
    Cells filled = ~Cells{0};
    ByColour<Cells> beside{};
    Patterns among = 0;
    ByColour<BySize<std::uint8_t>> of_tile{};
  };

  // As `Pattern::steps`, but only to the squares that have none of the tile below them.
  using Feet = std::array<LaneCells, kLargest - 1>;

  const Rooms& rooms_of(const State& state, int seat);
  void describe_tiles(const State& state, int seat, Counts hand, Describer& out);

  const Game& game_;
  std::shared_ptr<const std::array<Feet, kMostPatterns>> feet_;
  ByPlayer<Rooms> rooms_;  // as they were last worked out
};

}  // namespace playout::copenhagen
