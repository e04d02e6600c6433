// One game and one view, as users hold them: every argument is checked.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "run/engine.hpp"

namespace playout {

using EnginePtr = std::shared_ptr<const Engine>;
using Move = std::pair<int, Action>;  // seat, action

// Such as "0 (bid 1), 4 (bid 5)"; a long list is cut short.
std::string describe_actions(const Engine& engine, Actions actions);

class Observation;

// A state with its chance stream.
class Position {
 public:
  Position(EnginePtr engine, const Chance& chance);  // the start of a game
  Position(EnginePtr engine, const Chance& chance, const Reader& position);

  const Engine& engine() const { return *engine_; }
  const void* state() const { return state_.at(); }
  const Chance& chance() const { return chance_; }
  Position with_chance(const Chance& chance) const;

  void require_seat(int seat) const;
  std::vector<Action> legal(int seat) const;  // empty unless the seat is to act
  // `script` gives the outcomes of chance, while it lasts. A refused move changes nothing.
  void apply(int seat, Action action, std::vector<int> script = {});
  Observation view(int seat) const;

  // The position before each move and the last one, with chance taken from `tape`.
  static std::vector<Position> follow(const EnginePtr& engine, const std::vector<Move>& moves,
                                      Tape& tape);

 private:
  friend class Observation;
  explicit Position(EnginePtr engine);
  void apply(int seat, Action action, Tape& tape);

  EnginePtr engine_;
  Storage state_;
  Chance chance_;
};

// A seat's view with its legal actions. It owns its bytes, so it outlives the game.
class Observation {
 public:
  Observation(EnginePtr engine, const void* state, int seat);

  const Engine& engine() const { return *engine_; }
  const void* view() const { return view_.at(); }
  const std::vector<Action>& legal() const { return legal_; }
  bool has_same_bytes(const Observation& other) const { return view_ == other.view_; }

  Position sample(Rng& rng) const;
  // Writes a view for each legal action. All are played on one sample, with the same chance.
  void after(Rng& rng, std::byte* views) const;
  std::vector<double> evaluate(int playouts, Rng& rng) const;
  Action ask(const Bot& bot, std::vector<Action> among, Rng& rng) const;
  std::string render() const;

 private:
  EnginePtr engine_;
  Storage view_;
  std::vector<Action> legal_;
  int seat_;
};

}  // namespace playout
