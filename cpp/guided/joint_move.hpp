// The first opinion of seats that move at once: the value of every joint move for every seat. That
// table is a small game, and its solution tells each seat how to mix its moves.
#pragma once

#include <array>
#include <vector>

#include "core/storage.hpp"
#include "guided/judge.hpp"
#include "guided/moves.hpp"
#include "guided/normal_form.hpp"

namespace playout::guided {

// The seats that are to act are its players, in their order, and so is a rival that it faces.
class JointMove {
 public:
  static constexpr int kMostCells = 4096;

  explicit JointMove(Judge& judge) : judge_(judge), game_(judge.game()), tally_(judge) {}

  // 0 if one seat is to act, if the table would be too large, or if the seat cannot know it.
  int cells_if_it_fits(const void* state, int seat, const Effort& effort, Rng rng) const;
  // In place of that, for a seat with so many choices whose rival has sealed its move: each state
  // stands for one of the rival's choices.
  int face(std::vector<Storage> sealed, int choices);
  bool faces_sealed_move() const { return !sealed_.empty(); }
  // `seat` has the actions `own`, or if there are none its legal ones. Without a value the cells
  // get no worths. The arguments must outlive the task.
  Task judge(const void* state, int seat, Actions own, Effort effort, Rng& rng);

  int cells() const { return form_.cells(); }
  Seats seats() const { return seats_; }
  Actions actions(int seat) const { return actions_[player_of(seat)]; }
  const void* start_of(int cell) const;
  Moves moves_of(int cell) const;
  std::vector<Worth>& worths(int seat) { return worths_[player_of(seat)]; }  // by cell
  void mirror(int seat);  // of two seats, the other gets the worths that follow from these

  // `adapt` is how far `seat` counts on its rivals' habits.
  void solve(int iterations, int seat = 0, double adapt = 0);

  // These need it solved.
  const std::vector<float>& mixture(int seat) const { return mixtures_[player_of(seat)]; }
  Action draw(int seat, Rng& rng) const { return actions(seat)[guided::draw(mixture(seat), rng)]; }
  Worth expected(int seat) { return expected_under(mixtures_, player_of(seat)); }
  Worth expected(int seat, int choice);  // if the seat alone makes this choice for certain

 private:
  int player_of(int seat) const { return count_of(seats_ & first_bits(seat)); }
  Task set_out(const void* state, int seat, Actions own);
  bool has_luck(void* scratch) const;
  bool play_to_the_end(void* state, int cell) const;
  void count_on_habits(int seat, float adapt);
  Worth expected_under(const Mixtures& mixtures, int player);

  Judge& judge_;
  const AnyGame& game_;
  Tally tally_;
  Arena arena_;
  const void* state_ = nullptr;
  std::vector<Storage> sealed_;
  Seats seats_ = 0;
  Seats movers_ = 0;  // those of them that are still to move
  std::array<Actions, kMaxSeats> actions_;
  std::array<std::vector<Worth>, kMaxSeats> worths_;
  NormalForm form_;
  Mixtures mixtures_;
  std::vector<float> chances_;
};

}  // namespace playout::guided
