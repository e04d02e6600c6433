// A game as the tree that game theory has: one player moves at each node, and each draw of chance
// is a node of its own. Rules cannot stop at a draw, so a move is made anew with each outcome that
// is added, until it needs no more. Every argument is checked.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/observation.hpp"

namespace playout {

// Copies share their past, and so are cheap.
class TreeWalk {
 public:
  static constexpr int kChance = -1;  // these two are players too, as OpenSpiel numbers them
  static constexpr int kNobody = -4;
  static constexpr int kMostOutcomes = 1 << 16;

  struct Decision {
    Observation seen;
    Action action;
    mutable std::string text{};  // as its seat recalls it, once that is asked for
  };
  using Past = std::vector<std::shared_ptr<const Decision>>;

  explicit TreeWalk(EnginePtr engine);  // at the root
  // Of the seats that are to act there, `mover` goes first, if it is one of them.
  TreeWalk(Position position, int mover, Past past);

  const Engine& engine() const { return position_.engine(); }
  int player() const { return player_; }
  int outcomes() const { return outcomes_; }  // of a chance node, which are equally likely
  std::vector<Action> legal() const;
  void apply(Action action);  // if it throws, nothing has changed

  // At a chance node, the game is as it was before the move that is being made. There is none
  // before the deal is over.
  const Position* position() const { return is_dealt_ ? &position_ : nullptr; }
  std::optional<Observation> seen_by(int seat) const;
  const Past& past() const { return past_; }
  const std::vector<int>& drawn() const { return drawn_; }  // so far, in the move or the deal

  // All that the seat saw and did at its decisions, and what it sees now.
  std::string information_of(int seat) const;
  // One that the seat cannot tell from this one, and that has the past of no other seat.
  TreeWalk resampled(int seat, Rng& rng) const;
  // Goes on to the chance node at which the last decision, or the deal, has had these outcomes.
  void resume(std::vector<int> drawn);

 private:
  void make(const Decision* decision, std::vector<int> drawn);
  void find_player(int mover);

  Position position_;
  bool is_dealt_ = false;
  int player_ = kChance;
  int outcomes_ = 0;
  std::optional<Observation> seen_;  // by the player, if that is a seat
  std::vector<int> drawn_;
  Past past_;
};

}  // namespace playout
