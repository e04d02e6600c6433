// The guided search: `learned`, `expert`, and `mcts` with a value, a prior or a rollout. It forms a
// first opinion of the moves, and then spends its budget on lines of play after the best of them.
// docs/search.md explains the method.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "guided/sweeps.hpp"
#include "search/deliberation.hpp"

namespace playout::guided {

struct Settings {
  enum class Unit { kPositions, kLines };

  Effort first;     // of the first opinion
  Budget budget{};  // with none, that opinion stands
  Unit unit = Unit::kPositions;
  SweepSettings sweeps;
  float caution = 1;  // in dropping moves that are behind, at the usual budget
  int usual_budget = 1;
  double adapt = 0;  // how far it counts on its rivals' habits
  bool hides_only_sealed_moves = false;
};

// One decision. All that it is given must outlive it.
class Search {
 public:
  Search(Judge& judge, const void* view, int seat, Actions legal, const Settings& settings,
         Rng& rng);

  Task decide(Purpose purpose);
  // These two need it decided, and `advice` for a purpose that has some.
  Action choice() const { return choice_; }
  const Advice& advice() const { return advice_; }

  // In place of `decide`: the worth of each of some moves, as `MeasuresMoves` asks, or nothing if
  // seats move at once. The guides must answer at once.
  Measures measure(Actions moves, std::int64_t positions);

 private:
  int cells_of_table();
  Task decide_alone(Menu menu, Purpose purpose);
  Task decide_together(Actions own, Purpose purpose);
  bool can_ask_for_the_unknown() const;
  Task follow_policy(Purpose purpose);
  bool follow_exact_advice(Actions own);
  std::size_t pick_runners(std::vector<Candidate>& candidates);
  Task halve(std::vector<Candidate>& candidates, std::size_t runners);
  float clear_gap() const;
  int worlds_for(std::size_t openings, std::int64_t allowance, const Deadline& by);
  void advise_alone(std::span<const Candidate> candidates);
  Task measure_afresh(std::span<const Candidate> candidates);
  Task sweep_the_table();
  Opinion opinion_of(Action action, Worth worth) const;
  Sweeps& sweeps();
  std::int64_t spent() const;
  std::int64_t left() const { return settings_.budget.most() - spent(); }
  bool searches() const { return settings_.budget.count > 0; }

  Judge& judge_;
  const AnyGame& game_;
  const void* view_;
  int seat_;
  Actions legal_;
  const Settings& settings_;
  Rng& rng_;
  Deadline deadline_;
  std::int64_t expected_ = 0;  // of the budget: all, unless the deadline comes long before
  Arena arena_;
  void* state_;  // one that agrees with the view
  LoneMove lone_;
  JointMove joint_;
  std::unique_ptr<Sweeps> sweeps_;  // made when it is first needed
  std::int64_t spent_before_ = 0;   // that
  bool is_mixed_ = false;           // rivals choose at the same time, so it must not be foreseen
  Action choice_ = kNoAction;
  Advice advice_;
};

// Perfect play, where the game can work that out. The judge must have a model.
Advice exact_advice(Judge& judge, const void* view, Actions legal);

}  // namespace playout::guided
