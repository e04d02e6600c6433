// A game of one move, which some players make at once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/cpu_path.hpp"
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

// An exact equilibrium of two players, when each loses what the other gains. It reads the payoffs
// of `player` alone.
template <int Number>
void solve_zero_sum(OnPath<Number> path, const NormalForm& form, int player, Mixtures& mixtures);

// For all other games: predictive regret matching+ (Farina, Kroer and Sandholm, 2021), which does
// not promise an equilibrium.
template <int Number>
void solve_by_regrets(OnPath<Number> path, const NormalForm& form, int iterations,
                      Mixtures& average);

// Turns weights into probabilities, without those that are too small to be meant.
void tidy(std::vector<float>& mixture);

// The probability of each joint move of all players but `left_out`, which may be nobody.
void joint_chances(const NormalForm& form, const Mixtures& mixtures, int left_out,
                   std::vector<float>& chances);

}  // namespace playout
