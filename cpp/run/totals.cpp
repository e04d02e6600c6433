#include "run/totals.hpp"

namespace playout {

void Moments::operator+=(const Moments& other) {
  count += other.count;
  sum += other.sum;
  squares += other.squares;
}

Totals::Totals(const Table& table)
    : seatings(table.size()),
      bot_sums(table.is_mixed() ? table.players() : 0),
      meetings(bot_sums.size() * (table.players() - 1) / 2) {}

void Totals::add(const Table& table, std::span<const Columns> columns, int deals) {
  on_wide_path([&](auto path) { add(path, table, columns, deals); });
}

void Totals::count_shares(std::span<const std::int32_t> of_blocks) {
  for (const std::int32_t share : of_blocks) ++share_counts[share];
}

void Totals::operator+=(const Totals& other) {
  for (std::size_t seating = 0; seating < seatings.size(); ++seating) {
    SeatingTotals& totals = seatings[seating];
    const SeatingTotals& more = other.seatings[seating];
    totals.games += more.games;
    totals.draws += more.draws;
    totals.lengths += more.lengths;
    for (int seat = 0; seat < kMaxSeats; ++seat) {
      totals.shares[seat] += more.shares[seat];
      totals.scores[seat] += more.scores[seat];
    }
  }
  block_shares += other.block_shares;
  block_margins += other.block_margins;
  for (const auto& [share, blocks] : other.share_counts) share_counts[share] += blocks;
  for (std::size_t bot = 0; BotSums& own : bot_sums) {
    const BotSums& more = other.bot_sums[bot++];
    own.shares += more.shares;
    for (int rival = 0; rival < kMaxSeats; ++rival) own.products[rival] += more.products[rival];
  }
  for (std::size_t pair = 0; Meeting& meeting : meetings) {
    const Meeting& more = other.meetings[pair++];
    meeting.net += more.net;
    meeting.margins += more.margins;
    meeting.ties += more.ties;
    meeting.voids += more.voids;
  }
}

void PerGame::write(const Table& table, std::span<const Columns> columns, std::uint64_t first_block,
                    int deals) const {
  if (scores == nullptr) return;
  std::uint64_t game = first_block * table.size();
  for (int row = 0; row < deals; ++row) {
    for (const Columns& games : columns) {
      for (int seat = 0; seat < table.players(); ++seat) {
        scores[(game * table.players()) + seat] = games.scores[seat][row];
        ranks[(game * table.players()) + seat] = games.ranks[seat][row];
      }
      lengths[game++] = games.lengths[row];
    }
  }
}

}  // namespace playout
