#include <algorithm>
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

// Only the rows in use are cleared: against a pool, they may be very few.
template <class Item>
void clear(Columns::Column<Item>& column, int rows) {
  std::fill_n(column.begin(), rows, 0);
}

// The blocks that have a forfeit, and so no margin.
class Spoilt {
 public:
  Spoilt(std::span<const Columns> columns, int deals) : deals_(deals) {
    clear(flags_, deals);
    for (const Columns& games : columns) {
      for (int row = 0; row < deals; ++row) flags_[row] |= games.forfeited[row];
    }
    whole_ = finished_of(flags_, deals);
  }

  bool any() const { return whole_ < deals_; }

  Moments moments_of_the_rest(Columns::Column<std::int64_t>& margins) const {
    if (any()) {
      for (int row = 0; row < deals_; ++row) margins[row] *= 1 - flags_[row];
    }
    return moments_of(margins, deals_, whole_);
  }

 private:
  Columns::Column<std::uint8_t> flags_;
  int deals_;
  int whole_;
};

void add_blocks(Totals& totals, const Table& table, std::span<const Columns> columns, int deals) {
  Columns::Column<std::int32_t> shares;
  Columns::Column<std::int64_t> margins;
  clear(shares, deals);
  clear(margins, deals);
  for (int seating = 0; seating < table.size(); ++seating) {
    const Columns& games = columns[seating];
    for (int seat = 0; seat < table.players(); ++seat) {
      const int bot = table.seatings()[seating].bots[seat];
      if (bot == 0) {
        for (int row = 0; row < deals; ++row) shares[row] += games.shares[seat][row];
        for (int row = 0; row < deals; ++row) margins[row] += games.scores[seat][row];
      } else if (bot > 0) {
        for (int row = 0; row < deals; ++row) margins[row] -= games.scores[seat][row];
        if (table.pool() == 0) continue;
        for (int row = 0; row < deals; ++row) shares[row] += kWholeWin - games.shares[seat][row];
      }
    }
  }
  totals.block_shares += moments_of(shares, deals, deals);
  if (table.counts_shares()) totals.count_shares(std::span(shares).first(deals));
  totals.block_margins += Spoilt(columns, deals).moments_of_the_rest(margins);
}

// The blocks of a mixed table, by bot instead of by seat.
class MixedBlocks {
 public:
  MixedBlocks(const Table& table, std::span<const Columns> columns, int deals)
      : table_(table), columns_(columns), deals_(deals), spoilt_(columns, deals) {}

  void add_to(Totals& totals) {
    const int bots = table_.players();
    for (int bot = 0; bot < bots; ++bot) add_shares_and_scores(bot, totals.bot_sums[bot]);
    for (int bot = 0, pair = 0; bot < bots; ++bot) {
      for (int rival = bot + 1; rival < bots; ++rival) meet(bot, rival, totals.meetings[pair++]);
    }
    for (int bot = 0; bot < bots; ++bot) {
      for (int rival = bot; rival < bots; ++rival) {
        std::int32_t sum = 0;
        for (int row = 0; row < deals_; ++row) sum += points_[bot][row] * points_[rival][row];
        totals.bot_sums[bot].products[rival] += sum;
        if (rival != bot) totals.bot_sums[rival].products[bot] += sum;
      }
    }
  }

 private:
  int seat_of(int bot, int seating) const {
    const std::vector<int>& bots = table_.seatings()[seating].bots;
    return static_cast<int>(std::ranges::find(bots, bot) - bots.begin());
  }

  void add_shares_and_scores(int bot, BotSums& own) {
    const int deals = deals_;
    Columns::Column<std::int16_t> shares;
    clear(shares, deals);
    clear(scores_[bot], deals);
    clear(points_[bot], deals);
    for (int seating = 0; const Columns& games : columns_) {
      const int seat = seat_of(bot, seating++);
      for (int row = 0; row < deals; ++row) shares[row] += games.shares[seat][row];
      for (int row = 0; row < deals; ++row) scores_[bot][row] += games.scores[seat][row];
    }
    own.shares += moments_of(shares, deals, deals);
  }

  void meet(int bot, int rival, Meeting& meeting) {
    const int deals = deals_;
    Columns::Column<std::int16_t> net;
    Columns::Column<std::int16_t> level;
    clear(net, deals);
    clear(level, deals);
    int voids = 0;
    for (int seating = 0; const Columns& games : columns_) {
      const auto& own = games.ranks[seat_of(bot, seating)];
      const auto& other = games.ranks[seat_of(rival, seating++)];
      for (int row = 0; row < deals; ++row) {
        net[row] += (own[row] < other[row]) - (own[row] > other[row]);
        level[row] += own[row] == other[row];
      }
      if (!spoilt_.any()) continue;
      for (int row = 0; row < deals; ++row) voids += own[row] == other[row] && games.forfeited[row];
    }
    Columns::Column<std::int64_t> margins;
    for (int row = 0; row < deals; ++row) margins[row] = scores_[bot][row] - scores_[rival][row];
    for (int row = 0; row < deals; ++row) points_[bot][row] += net[row];
    for (int row = 0; row < deals; ++row) points_[rival][row] -= net[row];
    meeting.net += moments_of(net, deals, deals);
    meeting.margins += spoilt_.moments_of_the_rest(margins);
    meeting.ties += sum_of(level, deals) - voids;
    meeting.voids += voids;
  }

  const Table& table_;
  std::span<const Columns> columns_;
  int deals_;
  Spoilt spoilt_;
  std::array<Columns::Column<std::int64_t>, kMaxSeats> scores_;
  std::array<Columns::Column<std::int16_t>, kMaxSeats> points_;
};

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
  if (table.is_mixed()) {
    MixedBlocks(table, columns, deals).add_to(*this);
  } else if (table.size() > 1) {
    add_blocks(*this, table, columns, deals);
  }
}

template void Totals::add(ThisPath, const Table&, std::span<const Columns>, int);

}  // namespace playout
