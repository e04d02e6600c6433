// A seat's first opinion: the value of the position after each move on its shortlist. If the rules
// can stop before their luck, a move is a plan for the whole turn, so that like is compared with
// like. Rivals who move at the same time do so by the prior, unless the judge asks them.
#pragma once

#include <vector>

#include "guided/judge.hpp"
#include "guided/moves.hpp"

namespace playout::guided {

struct Candidate {
  Moves plan;
  float weight;  // by the prior or the ratings, of its first move
  Worth worth{};
  float merit = 0;

  Action action() const { return plan.first(); }
};

// How likely a move is played when rivals move at the same time, and the best one alone would be
// too easy to foresee. `behind` is its merit less the best one.
float mixed_weight(float prior, float behind);

class LoneMove {
 public:
  explicit LoneMove(Judge& judge) : judge_(judge), game_(judge.game()), tally_(judge) {}

  // It goes by what the seat can see of `state`. The arguments must outlive the task.
  Task judge(const void* state, int seat, Menu menu, Effort effort, Rng& rng);
  // Best first, and each with another first move. Without a value they have no worths.
  std::vector<Candidate>& candidates() { return candidates_; }

 private:
  // A plan in the making.
  struct Branch {
    Candidate candidate;
    int width;  // these two are of the shortlist for its next decision
    float least;
    void* state = nullptr;  // before any luck
    Horizon turn{};
    Menu menu{};
    int number = 0;  // among the complete plans, which settles ties
  };

  // A guess at what is hidden, or an outcome of a plan, which several worlds may share.
  struct World {
    void* state;
    std::uint64_t key;  // of its luck, or of the seat's view
    int count = 0;
  };

  void add_extras(const Menu& menu, int count, Rng& rng);
  void branch_out(const Branch& from, Rng& rng);
  void go_on(const Branch& from, Rated move);
  void complete(Branch plan);
  Task average_over_worlds(const void* state, int worlds, Rng& rng);
  void guess_worlds(const void* state, int worlds, Rng& rng);
  Task move_rivals(Rng& rng);
  Task ask_rivals(Rng& rng);
  bool is_asked(int rival, const void* state) const;
  void add_outcomes(Branch& plan);
  void keep_best(std::size_t most);

  Judge& judge_;
  const AnyGame& game_;
  Tally tally_;
  Arena arena_;
  int seat_ = 0;
  Seats rivals_ = 0;  // that move at the same time
  bool guesses_secrets_ = false;
  std::vector<Rated> shortlist_;
  std::vector<Branch> open_;
  std::vector<Branch> next_open_;
  std::vector<Branch> plans_;
  std::span<World> guesses_;
  std::span<World> outcomes_;
  void* view_ = nullptr;
  std::vector<Candidate> candidates_;
};

}  // namespace playout::guided
