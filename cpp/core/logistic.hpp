// The logistic curve from + - * / alone, since machines differ in libm's `exp`.
#pragma once

#include <algorithm>

namespace playout {

// With this factor the curve is close to the normal distribution's.
inline constexpr float kLogitPerSpread = 1.7F;

// e to the power x, within a thousandth, for x from -16 to 16; it goes no further.
inline float exponential(float x) {
  const float small = std::clamp(x, -16.0F, 16.0F) * (1.0F / 64);
  float power = 1 + (small * (1 + (small * (0.5F + (small * ((1.0F / 6) + (small / 24)))))));
  for (int doubling = 0; doubling < 6; ++doubling) power *= power;
  return power;
}

inline float logistic(float x) { return 1 / (1 + exponential(-x)); }

}  // namespace playout
