#include <cassert>
#include <limits>
#include <type_traits>

#include "run/totals.hpp"

namespace playout {
namespace {

// A column is short, so 32 bits hold a sum of narrower items, and the loop gets twice the lanes.
template <class Item>
auto sum_of(const Columns::Column<Item>& column, int rows) {
  std::conditional_t<sizeof(Item) <= 2, std::int32_t, std::int64_t> sum = 0;
  for (int row = 0; row < rows; ++row) sum += column[row];
  return sum;
}

template <class Sum, class Item>
Moments moments_in(const Columns::Column<Item>& column, int rows, int counted) {
  Sum sum = 0;
  Sum squares = 0;
  for (int row = 0; row < rows; ++row) {
    const auto number = static_cast<Sum>(column[row]);
    sum += number;
    squares += number * number;
  }
  return {counted, sum, squares};
}

// Uses the narrowest sums that cannot wrap.
template <class Item>
Moments moments_of(const Columns::Column<Item>& column, int rows, int counted) {
  constexpr int kSignBit = std::numeric_limits<Item>::digits;
  Item magnitude = 0;
  for (int row = 0; row < rows; ++row) magnitude |= column[row] ^ (column[row] >> kSignBit);
  static_assert(Columns::kRows <= 512);
  if (magnitude < 2047) return moments_in<std::int32_t>(column, rows, counted);
  if (magnitude < (1 << 26)) return moments_in<std::int64_t>(column, rows, counted);
  return moments_in<Wide>(column, rows, counted);
}

int finished_of(const Columns::Column<std::uint8_t>& forfeited, int rows) {
  return rows - sum_of(forfeited, rows);
}

void add_blocks(Totals& totals, const Table& table, std::span<const Columns> columns, int deals) {
  Columns::Column<std::int32_t> shares{};
  Columns::Column<std::int64_t> margins{};
  Columns::Column<std::uint8_t> spoilt{};
  for (int seating = 0; seating < table.size(); ++seating) {
    const Columns& games = columns[seating];
    for (int seat = 0; seat < table.players(); ++seat) {
      if (table.seatings()[seating].bots[seat] == 0) {
        for (int row = 0; row < deals; ++row) shares[row] += games.shares[seat][row];
        for (int row = 0; row < deals; ++row) margins[row] += games.scores[seat][row];
      } else {
        for (int row = 0; row < deals; ++row) margins[row] -= games.scores[seat][row];
      }
    }
    for (int row = 0; row < deals; ++row) spoilt[row] |= games.forfeited[row];
  }
  const int whole = finished_of(spoilt, deals);
  if (whole < deals) {
    for (int row = 0; row < deals; ++row) margins[row] *= 1 - spoilt[row];
  }
  totals.block_shares += moments_of(shares, deals, deals);
  totals.block_margins += moments_of(margins, deals, whole);
}

}  // namespace

template <int Number>
void Totals::add(OnPath<Number> /*path*/, const Table& table, std::span<const Columns> columns,
                 int deals) {
  assert(std::ssize(columns) == table.size() && deals <= Columns::kRows);
  for (int seating = 0; seating < table.size(); ++seating) {
    const Columns& games = columns[seating];
    SeatingTotals& totals = seatings[seating];
    totals.games += deals;
    totals.draws += sum_of(games.drawn, deals);
    totals.lengths += sum_of(games.lengths, deals);
    const int finished = finished_of(games.forfeited, deals);
    for (int seat = 0; seat < table.players(); ++seat) {
      totals.shares[seat] += sum_of(games.shares[seat], deals);
      totals.scores[seat] += moments_of(games.scores[seat], deals, finished);
    }
  }
  if (table.size() > 1) add_blocks(*this, table, columns, deals);
}

template void Totals::add(ThisPath, const Table&, std::span<const Columns>, int);

}  // namespace playout
