// What a solution solves: the rules, the objective, and the position that play starts from.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/containers.hpp"
#include "games/gops/rules/state.hpp"

namespace playout::gops::solver {

// The score multiplies the states by about a hundred, so a shuffled deck must be shorter to win.
inline constexpr int kMostCardsToWin = 10;
// A lead past the whole deck's worth decides the game, so none larger is needed.
inline constexpr int kDecisiveLead = kMaxCards * (kMaxCards + 1) / 2 + 1;

// Bit i stands for the card of value i + 1.
using CardSet = std::uint32_t;

constexpr CardSet card_bit(int card) { return bit(card - 1); }
// `for (int card : cards_in(set))` visits their values, from the lowest up.
constexpr Members cards_in(CardSet cards) { return Members(cards << 1); }

constexpr int worth(CardSet cards) {
  int total = 0;
  for (const int card : cards_in(cards)) total += card;
  return total;
}

enum class Objective { kPoints, kWin };
inline constexpr std::array<std::string_view, 2> kObjectives{"points", "win"};

struct Rules {
  int cards = kMaxCards;
  Ties ties = Ties::kCarry;
  Prizes order = Prizes::kShuffled;

  // The prizes that may be turned next, each as likely as the others.
  constexpr CardSet next_prizes(CardSet left) const {
    if (left == 0 || order == Prizes::kShuffled) return left;
    return bit(order == Prizes::kAscending ? lowest(left) : highest(left));
  }

  bool operator==(const Rules&) const = default;
};

// A moment at which both seats are to bid, seen by one of them.
struct Position {
  CardSet mine = 0;
  CardSet theirs = 0;
  CardSet prizes_left = 0;  // still face down
  int pot = 0;
  int lead = 0;  // my points less theirs

  int cards() const { return count_of(mine); }
  bool operator==(const Position&) const = default;
};

struct Problem {
  Rules rules;
  Objective objective = Objective::kPoints;
  Position start;  // all zero for the whole game
  // For `win`, if more than a lead's sign counts: what each final lead from 0 up is worth, in wins
  // less losses. No file holds such a problem.
  std::vector<double> payoffs{};

  bool is_whole_game() const { return start == Position{}; }
  int cards_left() const { return is_whole_game() ? rules.cards : start.cards(); }
  bool operator==(const Problem&) const = default;
};

// Throws InputError for three players or a series.
Rules rules_of(const Settings& settings);
// Such as "gops:cards=13,ties=carry".
std::string spec_of(const Rules& rules);
Position position_of(const View& view);
// The rest of the game, from this view on.
Problem endgame(const Rules& rules, Objective objective, const View& view);

// Each throws InputError for what no game holds, or what is past the solver's limits.
void validate(const Position& position, const Rules& rules);
void validate(const Problem& problem);

}  // namespace playout::gops::solver
