// The weights of a value network. docs/learning.md has its shape in words.
//
//     units of a part = relu(sum of value * embedding(input))            `units` of them
//     hidden          = leaky relu(bias + sum of weight * unit * mixing(role, unit))
//     lead            = guess + unit * (hidden . lead_output)
//     share           = logistic((1.7 * lead + unit * (hidden . share_output)) / spread)
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/description.hpp"

namespace playout {

// How a game is expected to end for one seat.
struct Worth {
  float lead = 0;   // over the best rival, in points
  float share = 0;  // of the win, from 0 to 1

  Worth operator+(Worth other) const { return {lead + other.lead, share + other.share}; }
  Worth operator-(Worth other) const { return {lead - other.lead, share - other.share}; }
  Worth operator*(float factor) const { return {lead * factor, share * factor}; }

  // In a game of two, one seat's gain is the other's loss, so their estimates are of one number.
  Worth to_rival() const { return Worth{.lead = 0, .share = 1} - *this; }
  Worth averaged_with(Worth of_rival) const { return (*this + of_rival.to_rival()) * 0.5F; }
};

// All arithmetic goes by strips, which fill eight of the widest registers.
inline constexpr int kStrip = 64;
struct alignas(64) Strip : std::array<float, kStrip> {};

class Network {
 public:
  static constexpr int kMostInputs = 1 << 16;
  static constexpr int kMostUnits = 512;
  static constexpr int kMostStrips = kMostUnits / kStrip;

  // All weights are 0. Throws InputError for a shape past the limits.
  Network(int inputs, int units);

  int inputs() const { return inputs_; }
  int units() const { return units_; }
  int strips_per_part() const { return units_ / kStrip; }

  // The weights are rows of one strip each. These say where each kind of row begins.
  int embedding(int strip) const { return strip * inputs_; }
  int mixing(Role role, int strip) const {
    return embedding(strips_per_part()) + (static_cast<int>(role) * units_) + (strip * kStrip);
  }
  int bias() const { return embedding(strips_per_part()) + (kRoles * units_); }
  int lead_output() const { return bias() + 1; }
  int share_output() const { return bias() + 2; }

  std::span<Strip> rows() { return rows_; }
  std::span<const Strip> rows() const { return rows_; }

  void randomise(std::uint64_t seed);
  // No sum of such weights can overflow, so every value is finite.
  bool is_bounded() const;

 private:
  int inputs_;
  int units_;
  std::vector<Strip> rows_;
};

}  // namespace playout
