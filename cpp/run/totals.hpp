// Sums over games. They are integers, so they come out the same in any order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/columns.hpp"
#include "core/cpu_path.hpp"
#include "run/bot.hpp"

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

struct Totals {
  explicit Totals(const Table& table) : seatings(table.size()) {}

  // `columns` has the same `deals` once for each seating.
  void add(const Table& table, std::span<const Columns> columns, int deals);
  void operator+=(const Totals& other);

  std::vector<SeatingTotals> seatings;
  // With several seatings, one value for each block: the shares of bot 0's seats, and their scores
  // less those of the other seats. A block with a forfeit has no margin.
  Moments block_shares;
  Moments block_margins;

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
