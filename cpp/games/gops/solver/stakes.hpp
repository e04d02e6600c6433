// The half of a state that is not the hands: the prizes to come, the pot and the lead.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "games/gops/solver/problem.hpp"

namespace playout::gops::solver {

enum Result { kWon, kTied, kLost };
inline constexpr std::array kResults{kWon, kTied, kLost};

constexpr Result result_of(int my_bid, int their_bid) {
  if (my_bid == their_bid) return kTied;
  return my_bid > their_bid ? kWon : kLost;
}

struct Stakes {
  CardSet prizes_left = 0;
  int pot = 0;   // between rounds, what a tie carried over
  int lead = 0;  // always 0 when playing for points, where it changes nothing

  constexpr Stakes mirrored() const { return {prizes_left, pot, -lead}; }
  constexpr Stakes with_turned(int prize) const {
    return {prizes_left & ~card_bit(prize), pot + prize, lead};
  }
  // The stakes between this round and the next.
  Stakes after(Result result, const Problem& problem) const;
};

// All the stakes of one moment of the game, ordered by the run of ties that they need. So those
// that can go with a pair of hands are a prefix.
class StakesList {
 public:
  struct Entry {
    Stakes stakes;
    int least_ties;
  };

  void add(Stakes stakes, int ties);
  // Ends the adding.
  void sort();

  const std::vector<Entry>& entries() const { return entries_; }
  std::uint32_t count_within(int ties) const { return count_within_[ties]; }
  std::optional<std::uint32_t> find(Stakes stakes) const;
  std::uint32_t at(Stakes stakes) const;

 private:
  std::vector<Entry> entries_;
  std::unordered_map<std::uint32_t, std::uint32_t> index_;
  std::array<std::uint32_t, kMaxCards + 1> count_within_{};
};

// The stakes of the problem's first round, from both seats.
StakesList first_rounds(const Problem& problem);
// From the stakes of rounds to those that they leave, and from those to the next rounds'.
StakesList settle(const StakesList& rounds, const Problem& problem);
StakesList turn_prize(const StakesList& settled, const Rules& rules);

}  // namespace playout::gops::solver
