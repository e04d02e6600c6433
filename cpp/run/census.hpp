// What has happened in many games: how they ended, and which moves were on offer and were taken.
// All are integers, so they come out the same in any order. docs/design.md says what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/game.hpp"

namespace playout {

struct CountedMove {
  std::int16_t action;
  std::int8_t seat;
  bool is_own;      // and not one that was made for the bot
  bool has_others;  // seats that were to act at the same time
};

// Of an action, or of a kind of actions. The squares and products are of each game's counts.
struct Usage {
  static constexpr std::int64_t kWholeChance = 1 << 16;

  std::int64_t offers = 0;  // beside something else
  std::int64_t takes = 0;   // of those offers
  std::int64_t forced = 0;  // offers with nothing else
  std::int64_t offer_squares = 0;
  std::int64_t take_squares = 0;
  std::int64_t forced_squares = 0;
  std::int64_t products = 0;   // of offers and takes
  std::int64_t at_random = 0;  // the takes to be expected of `random`, in kWholeChance

  void add_game(const Usage& counts);
  void operator+=(const Usage& other);
};

// The game that stands out most in some way; of equals, the first.
struct Specimen {
  std::int64_t merit = -1;
  std::uint64_t deal = 0;
  std::vector<CountedMove> moves{};

  void consider(std::int64_t its_merit, std::uint64_t its_deal,
                std::span<const CountedMove> played);
};

struct Census {
  static constexpr int kStages = 10;  // equal parts of a game; it is judged before each
  enum Trait : std::uint8_t { kFirst, kLongest, kWidest, kComeback, kTraits };

  void add_ending(const Outcome& outcome, int players, std::uint64_t deal,
                  std::span<const CountedMove> moves);
  void operator+=(const Census& other);

  // The games by their value, which is rounded to four digits so that these cannot grow.
  std::map<std::int64_t, std::int64_t> lengths;
  std::map<std::int64_t, std::int64_t> margins;  // of the winner over the next
  std::int64_t stalled = 0;
  std::int64_t choices = 0;  // decisions with several moves on offer
  std::vector<Usage> usage;  // of each action, and then of each kind
  std::int64_t judged = 0;
  std::array<std::int64_t, kStages> favourites{};  // their wins, in kWholeWin squared
  std::array<Specimen, kTraits> specimens;
};

// Counts the decisions of one game at a time.
class UsageCounter {
 public:
  explicit UsageCounter(std::span<const int> kinds);  // by action; they must outlive it

  void add(Actions offered, Action taken);
  void end_game(Census& census);
  void drop_game();

 private:
  Usage& counts_of(int item) {
    Usage& counts = of_game_[item];
    if (counts.offers + counts.forced == 0) seen_.push_back(item);
    return counts;
  }

  std::span<const int> kinds_;
  std::vector<Usage> of_game_;
  std::vector<int> seen_;  // the places in that which are not zero
  std::int64_t choices_ = 0;
  std::vector<int> on_offer_;  // by kind, in one decision
  std::vector<int> kinds_on_offer_;
};

}  // namespace playout
