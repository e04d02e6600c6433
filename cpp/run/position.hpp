// One game, as users hold it: every argument is checked.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "run/engine.hpp"

namespace playout {

using EnginePtr = std::shared_ptr<const Engine>;
using Move = std::pair<int, Action>;  // seat, action

// Such as "0 (bid 1), 4 (bid 5)"; a long list is cut short.
std::string describe_actions(const Engine& engine, Actions actions);
std::vector<Action> legal_actions(const Engine& engine, const void* state, int seat);
void require_legal(const Engine& engine, Actions legal, int seat, Action action);

// A state with its chance stream.
class Position {
 public:
  Position(EnginePtr engine, const Chance& chance);  // the start of a game
  Position(EnginePtr engine, const Chance& chance, const Reader& position);

  const Engine& engine() const { return *engine_; }
  const EnginePtr& shared_engine() const { return engine_; }
  const void* state() const { return state_.at(); }
  const Chance& chance() const { return chance_; }
  Position with_chance(const Chance& chance) const;

  void require_seat(int seat) const;
  std::vector<Action> legal(int seat) const;  // empty unless the seat is to act
  // `script` gives the outcomes of chance, while it lasts. A refused move changes nothing.
  void apply(int seat, Action action, std::vector<int> script = {});

  // The position before each move and the last one, with chance taken from `tape`. Without a
  // `start`, the game is dealt from the tape too.
  static std::vector<Position> follow(const EnginePtr& engine, const Position* start,
                                      const std::vector<Move>& moves, Tape& tape);

 private:
  friend class Observation;
  friend class TreeWalk;
  explicit Position(EnginePtr engine);
  void apply(int seat, Action action, Tape& tape);

  EnginePtr engine_;
  Storage state_;
  Chance chance_;
};

// Null if there is no position. One of another engine is refused.
const void* state_to_start_from(const std::optional<Position>& from, const Engine& engine);

}  // namespace playout
