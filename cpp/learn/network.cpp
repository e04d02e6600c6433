#include "learn/network.hpp"

#include <algorithm>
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

Network::Network(int inputs, int units) : inputs_(inputs), units_(units) {
  if (inputs < 1 || inputs > kMostInputs) {
    throw InputError("a network has from 1 to " + std::to_string(kMostInputs) + " inputs, not " +
                     std::to_string(inputs));
  }
  if (units < kStrip || units > kMostUnits || units % kStrip != 0) {
    throw InputError("units must be a multiple of " + std::to_string(kStrip) + " up to " +
                     std::to_string(kMostUnits) + ", not " + std::to_string(units));
  }
  rows_.resize(share_output() + 1);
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
}

bool Network::is_bounded() const {
  return std::ranges::all_of(rows_, [](const Strip& row) {
    return std::ranges::all_of(row, [](float one) { return std::abs(one) <= kLargestWeight; });
  });
}

}  // namespace playout
