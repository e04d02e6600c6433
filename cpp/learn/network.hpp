// The weights of a network: a value, and beside it a policy. docs/learning.md has its shape in
// words.
//
//     units of a part = relu(sum of value * embedding(input))            `units` of them
//     hidden          = leaky relu(bias + sum of weight * unit * mixing(role, unit))
//     lead            = guess + unit * (hidden . lead_output)
//     share           = logistic((1.7 * lead + unit * (hidden . share_output)) / spread)
//
//     logit of a move = leaky relu(sum of value * policy_input(input)) . policy_output(its output)
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "guided/guides.hpp"
#include "learn/move_description.hpp"

namespace playout {

// All arithmetic goes by strips, which fill four of the widest registers.
inline constexpr int kStrip = 64;
struct alignas(64) Strip : std::array<float, kStrip> {};

class Network {
 public:
  static constexpr int kMostInputs = 1 << 16;
  static constexpr int kMostUnits = 512;
  static constexpr int kMostStrips = kMostUnits / kStrip;

  // All weights are 0. Throws InputError for a shape past the limits.
  Network(int inputs, int units, PolicyShape policy = {});

  int inputs() const { return inputs_; }
  int units() const { return units_; }
  PolicyShape policy() const { return policy_; }
  bool has_policy() const { return policy_.outputs > 0; }
  Aim aim() const { return aim_; }
  void set_aim(Aim aim) { aim_ = aim; }
  int strips_per_part() const { return units_ / kStrip; }

  // The weights are rows of one strip each. These say where each kind of row begins.
  int embedding(int strip) const { return strip * inputs_; }
  int mixing(Role role, int strip) const {
    return embedding(strips_per_part()) + (static_cast<int>(role) * units_) + (strip * kStrip);
  }
  int bias() const { return embedding(strips_per_part()) + (kRoles * units_); }
  int lead_output() const { return bias() + 1; }
  int share_output() const { return bias() + 2; }
  int policy_input(int input) const { return bias() + 3 + input; }
  int policy_output(int output) const { return policy_input(policy_.inputs) + output; }

  std::span<Strip> rows() { return rows_; }
  std::span<const Strip> rows() const { return rows_; }

  void randomise(std::uint64_t seed);
  // Takes over all that `older` has learned, and starts the inputs that it lacks at 0.
  void inherit(const Network& older);
  // No sum of such weights can overflow, so every value is finite.
  bool is_bounded() const;

 private:
  int inputs_;
  int units_;
  PolicyShape policy_;
  Aim aim_;
  std::vector<Strip> rows_;
};

}  // namespace playout
