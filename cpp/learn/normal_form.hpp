// A game of one move, which some players make at once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/outcome.hpp"

namespace playout {

// A cell is a joint move. Its number has a digit for each player, the first player's lowest.
struct NormalForm {
  int players = 0;
  std::array<int, kMaxSeats> choices{};
  std::array<std::vector<float>, kMaxSeats> payoffs;  // by player, then by cell

  int cells() const { return stride(players); }
  int stride(int player) const {
    int product = 1;
    for (int before = 0; before < player; ++before) product *= choices[before];
    return product;
  }
};

using Mixtures = std::array<std::vector<float>, kMaxSeats>;  // by player, then by choice

// Predictive regret matching+ (Farina, Kroer and Sandholm, 2021). With two players whose payoffs
// have a constant sum it tends to an equilibrium. With more there is no such promise.
void solve(const NormalForm& form, int iterations, Mixtures& average);

// The probability of each joint move of all players but `left_out`, which may be nobody.
void joint_chances(const NormalForm& form, const Mixtures& mixtures, int left_out,
                   std::vector<float>& chances);

}  // namespace playout
