// How many points a player could score with one tile, which is what decides an ending.
#include <algorithm>

#include "games/copenhagen/bots/features.hpp"

namespace playout::copenhagen {
namespace {

constexpr int kNearTheEnd = 7;  // points to go
constexpr int kMostGain = 7;

// The empty cells that are the last of their row or of their column.
Cells last_gaps(Cells filled) {
  const auto last_of = [empty = ~filled & kAllCells](int step, int length, Cells firsts,
                                                     Cells line) {
    Cells once = 0;
    Cells twice = 0;
#pragma GCC unroll 9
    for (int place = 0; place < length; ++place) {
      twice |= once & (empty >> (place * step));
      once |= empty >> (place * step);
    }
    return empty & ((~twice & firsts) * line);
  };
  return last_of(1, kWidth, kLeftEdge, kGround) | last_of(kWidth, kHeight, kGround, kLeftEdge);
}

// The points of a facade that has just got a tile, once each bonus has become the white tile that
// scores most. `used` are the coats of arms that it had earned before.
int points_with_bonuses(Cells filled, Cells windows, const Coats& coats, int used) {
  int score = points(filled, windows);
  for (Cells open = 0;
       (open = last_gaps(filled) & supported(filled)) != 0 && used++ < coats.earned(filled);) {
    Cells best = 0;
    for (const int place : Members(open)) {
      const auto cell = bit<Cells>(place);
      const int more = points(filled | cell, windows | cell);
      best = more > score ? cell : best;
      score = std::max(score, more);
    }
    filled |= best;
    windows |= best;
  }
  return score;
}

}  // namespace

Features::Lines Features::lines_of(const Pattern& pattern) {
  Lines lines{};
  for (int lane = 0; lane < kLanes; ++lane) {
    if (pattern.inside[lane] == 0) continue;
    const int anchor = lowest(pattern.inside[lane]);
    auto cells = bit<Cells>(anchor);
    for (const LaneCells& step : pattern.steps)
      cells |= bit<Cells>(anchor + static_cast<int>(step[lane]));
    int found = 0;
    const auto add = [&](Cells line, int first_kind) {
      if ((cells & line) == 0) return;
      lines[lane][found++] = {static_cast<std::uint8_t>(first_kind + count_of(cells & line)),
                              static_cast<std::uint8_t>(lowest(cells & line) - anchor)};
    };
    for (int y = 0; y < kHeight; ++y) add(kGround << (kWidth * y), 0);
    for (int x = 0; x < kWidth; ++x) add(kLeftEdge << x, kLargest);
  }
  return lines;
}

// A tile completes a line if it has as many squares there as the line lacks.
[[gnu::noinline]] void Features::find_gains(const Player& player, Patterns wanted,
                                            Rooms& rooms) const {
  const Facade& facade = player.facade;
  std::array<Cells, (2 * kLargest) + 2> lacking{};  // by `Line::kind`, and one for all the others
  for (int y = 0; y < kHeight; ++y) {
    const Cells gaps = ~facade.filled & (kGround << (kWidth * y));
    lacking[count_of(gaps)] |= gaps;
  }
  for (int x = 0; x < kWidth; ++x) {
    const Cells gaps = ~facade.filled & (kLeftEdge << x);
    lacking[kLargest + std::min(count_of(gaps), kLargest + 1)] |= gaps;
  }
  const int used = game_.coats().earned(facade.filled);
  const int before = facade.score();
  for (const int index : Members(wanted)) {
    const Pattern& pattern = kTiles.patterns[index];
    Gains& gains = rooms.gains[pattern.colour][pattern.size - kSmallest];
    LaneCells anchors;
    pattern.find(~facade.filled, supported(facade.filled), kAllCells, anchors);
    Cells any = 0;
#pragma GCC unroll 4
    for (int lane = 0; lane < kLanes; ++lane) {
      Cells completing = 0;
#pragma GCC unroll 6
      for (const Line line : tables_->lines[index][lane])
        completing |= lacking[line.kind] >> line.step;
      any |= anchors[lane] &= completing;
    }
    for (int lane = 0; any != 0 && lane < kLanes; ++lane) {
      for (const int anchor : Members(anchors[lane])) {
        const int first = pattern.spots[lane][anchor].first;
        for (int number = first; number < first + (1 << pattern.brick_bits); ++number) {
          const Placement tile = kTiles.placements[number];
          const Cells windows = facade.windows | (tile.cells & ~tile.brick());
          const int gain =
              points_with_bonuses(facade.filled | tile.cells, windows, game_.coats(), used) -
              before;
          gains.anywhere = std::max<int>(gains.anywhere, gain);
          gains.touching = std::max<int>(gains.touching, gain * (price(facade, tile) < tile.size));
        }
      }
    }
  }
  rooms.with_gains |= wanted;
}

// The best gain with the cards in hand, and with those on offer too.
void Features::describe_threats(const State& state, int seat, Counts offered, Counts hand,
                                Describer& out) {
  const Player& player = state.players[seat];
  const int wanted = game_.target() - player.score;
  const bool is_near = wanted <= kNearTheEnd;
  std::array<int, 2> best{};
  if (is_near) {
    Rooms& rooms = rooms_[seat];
    const Counts now = means(player, hand);
    const std::array cards{now, now + offered.at_least(1) + offered.at_least(2)};
    const Patterns in_reach =
        patterns_up_to(cards[1] + player.facade.has_colour) & state.supply.patterns();
    if ((in_reach & ~rooms.with_gains) != 0)
      find_gains(player, in_reach & ~rooms.with_gains, rooms);
    for (const int index : Members(in_reach)) {
      const Pattern& pattern = kTiles.patterns[index];
      const Gains gains = rooms.gains[pattern.colour][pattern.size - kSmallest];
      for (int reach = 0; reach < 2; ++reach) {
        const int lacks = pattern.size - cards[reach][pattern.colour];
        best[reach] =
            std::max({best[reach], gains.touching * (lacks <= 1), gains.anywhere * (lacks <= 0)});
      }
    }
  }
  const int is_next = seat == state.mover;
  for (int reach = 0; reach < 2; ++reach) {
    const int is_quick = reach == 1 && player.is_ready(kBothActions);
    const int short_of = std::clamp(wanted - best[reach], 0, kNearTheEnd);
    out.one_of((((2 * short_of) + is_next) * 2) + is_quick, 4 * (kNearTheEnd + 1), is_near);
    out.one_of(best[reach], kMostGain + 1, is_near);
  }
}

}  // namespace playout::copenhagen
