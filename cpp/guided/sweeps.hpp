// A sweep tries each of some openings in the same world, so that luck cancels when they are
// compared. After its opening, a line follows the tree as far as that goes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/advice.hpp"
#include "core/storage.hpp"
#include "guided/line.hpp"

namespace playout::guided {

struct SweepSettings {
  int turns = 0;   // until the horizon, with the one in progress; 0 for the end of the game
  int leaves = 1;  // lines that are played side by side, and learn nothing from each other
  LineSettings lines;
};

// All that it is given must outlive it.
class Sweeps {
 public:
  // `state` is any that agrees with the view.
  Sweeps(Judge& judge, const void* view, const void* state, SweepSettings settings,
         const Deadline& deadline, Rng& rng);

  // Plays each opening in each of so many new worlds. With `starts`, each has a state of its own,
  // and the worlds only bring the luck. Once the deadline has passed, the results are worthless.
  Task play(std::span<const Moves> openings, int worlds, Seats seats,
            std::span<const void* const> starts = {});
  // Of the last `play`: first all the openings in the first world, and so on.
  std::span<const BySeat> results() const { return results_; }

  std::int64_t lines() const { return lines_played_; }
  std::int64_t worlds() const { return worlds_; }
  // Nothing is hidden, and no line has met any luck. Then only the tree can tell more.
  bool is_certain() const { return is_certain_; }

 private:
  struct Step {
    Edge* edge;
    int seat;
  };

  struct Trip {
    Line line;
    std::vector<Step> path;
    Node* unexpanded = nullptr;
    int seat_there = 0;
  };

  void next_world();
  void set_out(Trip& trip, const void* start, const Moves& opening, Seats seats);
  void descend(Trip& trip);
  int patience() const;
  Task follow(Line& line);
  void back_up(const Trip& trip, int seat);

  Judge& judge_;
  const AnyGame& game_;
  const void* view_;
  SweepSettings settings_;
  const Deadline& deadline_;
  Rng& rng_;
  Horizon horizon_;
  Storage world_;
  EvenLuck luck_{{}, 0, 1};
  Rng moves_;
  std::uint32_t first_draw_;  // of the last world, as a fraction
  Arena states_;
  std::vector<Trip> trips_;
  std::vector<std::unique_ptr<LinePlayer>> players_;
  std::vector<LinePlayer*> idle_;
  Tree tree_;
  Average merits_;
  float spread_ = 0;  // of those, as it was before the lines in progress
  bool is_certain_;
  std::int64_t lines_played_ = 0;
  std::int64_t worlds_ = 0;
  std::vector<BySeat> results_;
};

}  // namespace playout::guided
