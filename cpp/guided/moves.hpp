#pragma once

#include <cstdint>

#include "search/any_game.hpp"

namespace playout::guided {

struct Move {
  std::int16_t seat;
  std::int16_t action;
};

// Moves that are chosen together: one seat's plan for its turn, or those that seats make at once.
// The end of a very long turn does not fit, and is chosen when it comes.
class Moves : public SmallList<Move, kMaxSeats> {
 public:
  Moves() = default;
  Moves(int seat, Action action) { add(seat, action); }

  void add(int seat, Action action) {
    if (size() == kMaxSeats) return;
    push_back({static_cast<std::int16_t>(seat), static_cast<std::int16_t>(action)});
  }
  Action first() const { return (*this)[0].action; }

  // It stops at a later move that the earlier ones, or their luck, have made illegal.
  void make(const AnyGame& game, void* state, EvenLuck& luck) const {
    for (const Move& move : *this) {
      if (&move != begin() && !is_open(game, state, move)) return;
      // A user's rules draw sooner from plain chance.
      luck.has_drawn() ? game.apply(state, move.seat, move.action, luck.rest())
                       : game.apply(state, move.seat, move.action, luck);
    }
  }

  void make_before_luck(const AnyGame& game, void* state) const {
    for (const Move move : *this) game.apply_before_luck(state, move.seat, move.action);
  }

  static bool is_open(const AnyGame& game, const void* state, Move move) {
    return has(game.to_act(state), move.seat) && game.is_legal(state, move.seat, move.action);
  }
};

// How much work a first opinion of the moves may take.
struct Effort {
  int width = 1;              // of the shortlist
  float least = 0;            // a prior must weigh a move on it at least so, beside its best
  int worlds = 1;             // over which luck is averaged, unless the value is asked before it
  int table = 0;              // positions, where seats move at once
  int extras = 0;             // further moves, drawn at random, from which training learns
  bool needs_worth = true;    // even of a move that has no rival
  bool in_hindsight = false;  // it guesses no secrets, so it may teach a move but never choose one
};

}  // namespace playout::guided
