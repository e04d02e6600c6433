// The clocks of a batch's games: what each seat has left, and what each bot has done with its time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/clock.hpp"
#include "core/outcome.hpp"

namespace playout {

// Each row may be used by another thread.
class SeatClocks {
 public:
  struct Use {
    double seconds = 0;
    std::int64_t moves = 0;
    bool was_read = false;
  };

  SeatClocks(Allowance at_start, int rows) : at_start_(at_start), games_(rows) {}

  double limit() const { return at_start_.limit; }
  void start(int row) { games_[row] = {}; }
  Allowance allowance(int row, int seat) const {
    return {at_start_.limit, std::max(0.0, at_start_.reserve - games_[row].drawn[seat]),
            at_start_.reserve};
  }

  // False if the move has taken too long.
  bool charge(int row, int seat, const MoveClock& clock) {
    GameClocks& game = games_[row];
    const double taken = clock.charged();
    Use& use = game.uses[seat];
    use = {use.seconds + taken, use.moves + 1, use.was_read || clock.was_read()};
    game.drawn[seat] += std::max(0.0, taken - at_start_.limit);
    if (taken <= clock.allowance().total()) return true;
    game.overrun = clock.allowance().total();
    return false;
  }

  const Use& use(int row, int seat) const { return games_[row].uses[seat]; }
  // What was allowed for the move that has lost the game on time.
  std::optional<double> overrun(int row) const { return games_[row].overrun; }

 private:
  struct GameClocks {
    std::array<double, kMaxSeats> drawn{};  // from the reserve
    std::array<Use, kMaxSeats> uses{};
    std::optional<double> overrun;
  };

  Allowance at_start_;
  std::vector<GameClocks> games_;
};

}  // namespace playout
