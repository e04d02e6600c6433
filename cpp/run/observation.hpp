// One view, as users hold it: every argument is checked.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "run/position.hpp"

namespace playout {

// The least and the most that each number of a view's field may be.
std::pair<int, int> bounds_of(const Engine& engine, const Field& field);

// A seat's view with the actions on offer. It owns its bytes, so it outlives the game.
class Observation {
 public:
  static constexpr int kMostPlayouts = 1'000'000'000;

  Observation(EnginePtr engine, const void* state, int seat);
  // From a row of views, which may hold anything: it is refused unless some position has that
  // view. If it is the view of `expected`, that is found out much sooner.
  static Observation of_row(const EnginePtr& engine, const std::byte* row,
                            std::optional<Observation> expected = std::nullopt);

  // Becomes another of the same game, without allocating. The seat must be to act.
  void show(const void* state, int seat);

  const Engine& engine() const { return *engine_; }
  const void* view() const { return view_.at(); }
  int seat() const { return seat_; }
  const std::vector<Action>& legal() const { return legal_; }
  bool operator==(const Observation& other) const {
    return view_ == other.view_ && legal_ == other.legal_;
  }

  // The same view, with these of its actions on offer, in this order.
  Observation offering(std::vector<Action> actions) const;
  // They need an action, and want them in ascending order, each once.
  Observation for_built_in_bots() const;

  Position sample(Rng& rng) const;
  // Writes a view for each action. All are played on one sample, with the same chance.
  void after(HowFar how_far, Rng& rng, void* views) const;
  std::vector<double> evaluate(int playouts, Rng& rng) const;
  // kNoAction, or nothing, if the bot fails.
  Action ask(const Bot& bot, Rng& rng) const;
  Advice advice(const Bot& bot, Rng& rng) const;
  std::string render() const;
  // The numbers that differ from those of `earlier`, or else from 0, as in "pot=3 hands[1][2]=0".
  std::string changes_since(const Observation* earlier) const;

 private:
  EnginePtr engine_;
  Storage view_;
  std::vector<Action> legal_;
  int seat_;
};

}  // namespace playout
