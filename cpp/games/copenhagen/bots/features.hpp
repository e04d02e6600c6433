// What a network is told of Copenhagen: a part for each player.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "games/copenhagen/rules/rules.hpp"
#include "learn/efforts.hpp"
#include "learn/move_description.hpp"

namespace playout::copenhagen {

// The cards of one colour that lie side by side in the harbour, as the next player sees them.
class Pairs {
 public:
  Pairs(const State& state, const Player& next) {
    for (int slot = 0; slot + 1 < kSlots; ++slot) {
      const int colour = state.card_in(slot);
      if (colour == kNoColour || colour != state.card_in(slot + 1)) continue;
      found_.push_back({3 << slot, 1 + std::min(next.known[colour], 4)});
    }
  }

  // Of those that are left: 0 for none, and else 1 more than the cards that go with it.
  int best_after(const Take& take) const {
    int best = 0;
    for (const auto [slots, worth] : found_)
      best = std::max(best, worth * ((take.slots & slots) == 0));
    return best;
  }

 private:
  struct Pair {
    int slots;
    int worth;
  };
  SmallList<Pair, kSlots> found_;
};

class Features {
 public:
  static constexpr int kVersion = 1;         // raised when an input changes its meaning
  static constexpr int kOlderInputs = 2682;  // all later ones are written last in their parts
  static constexpr Efforts kEfforts{
      .width = 24, .positions = 7000, .depth = 2, .pickiness = 6, .training_width = 14};

  explicit Features(const Game& game);

  static float point_worth() { return 0.015F; }  // as a share of the win
  int describe(const State& state, int seat, Description& description);
  PolicyShape describe_moves(const State& state, int seat, Actions moves,
                             MoveDescription& description);
  void screen(const State& state, Actions legal, ActionList& kept) const;

 private:
  // Where a tile can go on a facade, as a bit for each of these.
  enum Room : std::uint8_t { kAnywhere = 1, kTouching = 2, kFlush = 4, kFlushAndTouching = 8 };

  // The most points that a tile can score.
  struct Gains {
    std::uint8_t anywhere = 0;
    std::uint8_t touching = 0;  // its own colour
  };

  struct Rooms {
    Cells filled = ~Cells{0};
    Cells windows = 0;
    ByColour<Cells> beside{};
    Patterns among = 0;
    ByColour<BySize<std::uint8_t>> of_tile{};
    Patterns with_gains = 0;
    ByColour<BySize<Gains>> gains{};
  };

  // As `Pattern::steps`, but only to the squares that have none of the tile below them.
  using Feet = std::array<LaneCells, kLargest - 1>;

  // A row or a column that an outline crosses.
  struct Line {
    std::uint8_t kind;  // its squares there, and for a column kLargest more; 0 for no line
    std::uint8_t step;  // from the anchor to one of them
  };
  using Lines = std::array<std::array<Line, kLargest + 1>, kLanes>;

  struct Tables {
    std::array<Feet, kMostPatterns> feet;
    std::array<Lines, kMostPatterns> lines;
  };

  const Rooms& rooms_of(const State& state, int seat);
  void describe_tiles(const State& state, int seat, Counts hand, Describer& out);
  // threats.hot.cpp. They come after `describe_tiles`.
  static Lines lines_of(const Pattern& pattern);
  void find_gains(const Player& player, Patterns wanted, Rooms& rooms) const;
  void describe_threats(const State& state, int seat, Counts offered, Counts hand, Describer& out);

  const Game& game_;
  std::shared_ptr<const Tables> tables_;
  ByPlayer<Rooms> rooms_;  // as they were last worked out
};

}  // namespace playout::copenhagen
