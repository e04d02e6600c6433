// How the seats stand, as a user's rules say it.
#pragma once

#include <array>
#include <cstdint>

#include "core/columns.hpp"
#include "foreign/state.hpp"

namespace playout::foreign {

struct Standing {
  std::array<std::int32_t, kMaxSeats> scores;
  std::array<std::int32_t, kMaxSeats> tie_breaks;

  std::int64_t merit(int seat) const {
    return (scores[seat] * (std::int64_t{1} << 32)) + tie_breaks[seat];
  }

  Outcome outcome(const Header& state) const {
    Outcome outcome{.scores = scores, .length = state.length};
    std::array<std::int64_t, kMaxSeats> merits{};
    for (int seat = 0; seat < state.players; ++seat) merits[seat] = merit(seat);
    outcome.rank_by(merits, state.players);
    return outcome;
  }

  // As `columns.set(row, outcome(state), players)`, which would take as long as a short game.
  void write(int row, const Header& state, Columns& columns) const {
    if (state.players != 2) return columns.set(row, outcome(state), state.players);
    const int lead = static_cast<int>(merit(0) > merit(1)) - static_cast<int>(merit(0) < merit(1));
    for (int seat = 0, own = lead; seat < 2; ++seat, own = -own) {
      columns.scores[seat][row] = scores[seat];
      columns.ranks[seat][row] = 1 + (own < 0);
      columns.shares[seat][row] = (1 + own) * (kWholeWin / 2);
    }
    columns.lengths[row] = state.length;
    columns.drawn[row] = lead == 0;
    columns.forfeited[row] = 0;
  }
};

}  // namespace playout::foreign
