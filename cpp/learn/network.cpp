#include "learn/network.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <string>

#include "core/error.hpp"
#include "core/random.hpp"

namespace playout {
namespace {

constexpr float kFirstEmbedding = 0.05F;
constexpr float kFirstMixing = 0.15F;
constexpr float kFirstOutput = 0.1F;
constexpr float kLargestWeight = 1000;

}  // namespace

Network::Network(int inputs, int units, PolicyShape policy)
    : inputs_(inputs), units_(units), policy_(policy) {
  if (inputs < 1 || inputs > kMostInputs) {
    throw InputError("a network has from 1 to " + std::to_string(kMostInputs) + " inputs, not " +
                     std::to_string(inputs));
  }
  if (units < kStrip || units > kMostUnits || units % kStrip != 0) {
    throw InputError("units must be a multiple of " + std::to_string(kStrip) + " up to " +
                     std::to_string(kMostUnits) + ", not " + std::to_string(units));
  }
  const auto [fewer, more] = std::minmax(policy.inputs, policy.outputs);
  if (policy != PolicyShape() && (fewer < 1 || more > kMostInputs)) {
    throw InputError("a policy has from 1 to " + std::to_string(kMostInputs) +
                     " inputs, and as many outputs");
  }
  rows_.resize(policy_output(policy.outputs));
}

void Network::randomise(std::uint64_t seed) {
  Rng rng(mix(seed), 0);
  const auto fill = [&](int first, int end, float most) {
    for (Strip& row : rows().subspan(first, end - first)) {
      for (float& weight : row) weight = most * static_cast<float>((2 * rng.random()) - 1);
    }
  };
  fill(0, mixing(Role::kOwn, 0), kFirstEmbedding);
  fill(mixing(Role::kOwn, 0), bias(), kFirstMixing);
  fill(lead_output(), share_output() + 1, kFirstOutput);
  fill(policy_input(0), policy_output(0), kFirstEmbedding);
  fill(policy_output(0), policy_output(policy_.outputs), kFirstOutput);
}

void Network::inherit(const Network& older) {
  assert(older.units_ == units_ && older.inputs_ <= inputs_);
  const auto copy = [&](int first, int end, int to) {
    std::ranges::copy(older.rows().subspan(first, end - first), rows_.begin() + to);
  };
  std::ranges::fill(rows().first(mixing(Role::kOwn, 0)), Strip{});
  for (int strip = 0; strip < strips_per_part(); ++strip) {
    copy(older.embedding(strip), older.embedding(strip + 1), embedding(strip));
  }
  const int end =
      older.policy_ == policy_ ? older.policy_output(policy_.outputs) : older.policy_input(0);
  copy(older.mixing(Role::kOwn, 0), end, mixing(Role::kOwn, 0));
}

bool Network::is_bounded() const {
  return std::ranges::all_of(rows_, [](const Strip& row) {
    return std::ranges::all_of(row, [](float one) { return std::abs(one) <= kLargestWeight; });
  });
}

}  // namespace playout
