// Sums over games. They are integers, so they come out the same in any order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/columns.hpp"
#include "core/cpu_path.hpp"
#include "run/table.hpp"

namespace playout {

__extension__ using Wide = __int128;

struct Moments {
  Wide count = 0;
  Wide sum = 0;
  Wide squares = 0;

  void operator+=(const Moments& other);
};

// A forfeited game counts in `games` and `shares` alone.
struct SeatingTotals {
  std::int64_t games = 0;
  std::int64_t draws = 0;
  Wide lengths = 0;
  std::array<std::int64_t, kMaxSeats> shares{};
  std::array<Moments, kMaxSeats> scores{};
};

// Two bots at a mixed table. Each moment has a value for each block, and is the first bot's.
struct Meeting {
  Moments net;      // the games in which it finished ahead, less those in which it was behind
  Moments margins;  // its scores less the other's; a block with a forfeit has none
  std::int64_t ties = 0;
  std::int64_t voids = 0;  // games that a third bot forfeited
};

// One bot at a mixed table. Its points in a block are the sum of its nets.
struct BotSums {
  Moments shares;
  std::array<Wide, kMaxSeats> products{};  // of its points and each bot's
};

struct Totals {
  explicit Totals(const Table& table);

  // `columns` has the same `deals` once for each seating.
  void add(const Table& table, std::span<const Columns> columns, int deals);
  void operator+=(const Totals& other);
  void count_shares(std::span<const std::int32_t> of_blocks);

  std::vector<SeatingTotals> seatings;
  // With several seatings, one value for each block: the shares of bot 0's seats, and their scores
  // less those of the other seats. A block with a forfeit has no margin. Open seats do not count,
  // and against a pool, bot 0 also gets what bot 1 has failed to win.
  Moments block_shares;
  Moments block_margins;
  std::map<int, std::int64_t> share_counts;  // the blocks that had each share, if they are wanted
  // At a mixed table, these take their place.
  std::vector<BotSums> bot_sums;
  std::vector<Meeting> meetings;  // of bots 0 and 1, 0 and 2, and so on

 private:
  template <int Number>
  void add(OnPath<Number> path, const Table& table, std::span<const Columns> columns, int deals);
};

// Arrays with a row for each game, block after block. Null ones are not wanted.
struct PerGame {
  std::int32_t* scores = nullptr;
  std::int32_t* ranks = nullptr;
  std::int32_t* lengths = nullptr;
  std::byte* final_views = nullptr;

  void write(const Table& table, std::span<const Columns> columns, std::uint64_t first_block,
             int deals) const;
};

}  // namespace playout
