// One line of play, from where the tree ends to the horizon, and what it is worth there.
#pragma once

#include <vector>

#include "core/clock.hpp"
#include "guided/joint_move.hpp"
#include "guided/lone_move.hpp"
#include "guided/tree.hpp"

namespace playout::guided {

struct Line {
  void* state = nullptr;
  // The state before the last moves, if the value is to be asked before their luck.
  void* before = nullptr;
  Moves last;
  EvenLuck luck{{}, 0, 1};
  Rng rng;
  Horizon horizon;

  Seats seats = 0;  // those whose worths are wanted
  BySeat worths;
  bool wants_edges = false;  // of the position where it begins
  std::vector<Edge> edges;

  void make(const AnyGame& game, const Moves& moves) {
    if (before != nullptr) game.copy(state, before);
    last = moves;
    moves.make(game, state, luck);
  }
};

// Who makes a line's moves is the first that there is of: the rollout guide; the value, at
// `effort`, if it is `by_value`; the prior; the rules of thumb; chance.
struct LineSettings {
  bool by_value = false;
  Effort effort;
  Effort at_nodes;
  Seats asked = 0;  // if any, the rollout guide moves for these alone
};

// It plays one line at a time.
class LinePlayer {
 public:
  explicit LinePlayer(Judge& judge)
      : judge_(judge), game_(judge.game()), lone_(judge), joint_(judge), tally_(judge) {}

  // The arguments must outlive the task.
  Task play(Line& line, const LineSettings& settings, const Deadline& deadline);

 private:
  Task find_edges(Line& line, const LineSettings& settings);
  Task move_by_value(Line& line, Effort effort);
  Task move_by_guide(Line& line, Seats asked);
  void add_worths(Line& line);

  Judge& judge_;
  const AnyGame& game_;
  LoneMove lone_;
  JointMove joint_;
  Tally tally_;
  Arena arena_;
  std::vector<Rated> shortlist_;
  // What those who made the last moves expected of them, which then need not be asked again.
  Seats expecting_ = 0;
  BySeat expected_;
};

}  // namespace playout::guided
