// Arithmetic on strips, for hot files alone. No result depends on the width of a vector: numbers
// are combined place by place, and a strip is summed in one fixed order.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "learn/network.hpp"

namespace playout::strips {

#ifdef __AVX2__
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif
inline constexpr int kVectors = kStrip / kLanes;
using Vector [[gnu::vector_size(4 * kLanes), gnu::may_alias]] = float;
using Flags [[gnu::vector_size(4 * kLanes)]] = std::int32_t;

inline Vector* vectors(Strip& strip) { return reinterpret_cast<Vector*>(strip.data()); }
inline const Vector* vectors(const Strip& strip) {
  return reinterpret_cast<const Vector*>(strip.data());
}

// Unrolled, so that a local strip can stay in registers.
[[gnu::always_inline]] inline void for_each_vector(const auto& step) {
#pragma GCC unroll 16
  for (int index = 0; index < kVectors; ++index) step(index);
}

[[gnu::always_inline]] inline void add_scaled(Strip& sum, float factor, const Strip& row) {
  for_each_vector([&](int index) { vectors(sum)[index] += factor * vectors(row)[index]; });
}

// A sum of rows that is kept in registers.
class Sum {
 public:
  [[gnu::always_inline]] void add(float factor, const Strip& row) {
    for_each_vector([&](int index) { sums_[index] += factor * vectors(row)[index]; });
  }
  [[gnu::always_inline]] void store(Strip& strip) const {
    for_each_vector([&](int index) { vectors(strip)[index] = sums_[index]; });
  }

 private:
  using Plain [[gnu::vector_size(4 * kLanes)]] = float;
  Plain sums_[kVectors]{};  // NOLINT(*-c-arrays): std::array would drop the vector's attribute
};

// Shrinks each number of `strip` whose place in `by` is not positive. With 0 in place of that, all
// of the hidden layer could fall silent, and would then never learn again.
inline void gate(Strip& strip, const Strip& by) {
  constexpr float kLeak = 0.1F;
  for_each_vector([&](int index) {
    Vector& numbers = vectors(strip)[index];
    const Flags is_open = vectors(by)[index] > 0;
    numbers = Vector((Flags(numbers) & is_open) | (Flags(numbers * kLeak) & ~is_open));
  });
}

// A bit for each positive number.
inline std::uint64_t positives(const Strip& strip) {
  Flags places{};
  for (int lane = 0; lane < kLanes; ++lane) places[lane] = 1 << lane;
  std::uint64_t set = 0;
  for (int half = 0; half < 2; ++half) {
    Flags bits{};
#pragma GCC unroll 8
    for (int index = 0; index < kVectors / 2; ++index) {
      bits |= (vectors(strip)[(half * kVectors / 2) + index] > 0) & (places << (index * kLanes));
    }
    std::uint32_t all = 0;
    for (int lane = 0; lane < kLanes; ++lane) all |= bits[lane];
    set |= std::uint64_t{all} << (32 * half);
  }
  return set;
}

// The upper half is added to the lower half until one number is left.
[[gnu::always_inline]] inline float dot(const Strip& one, const Strip& other) {
  const auto product = [&](int first, int step) {
    const auto at = [&](int index) { return vectors(one)[index] * vectors(other)[index]; };
    return (at(first) + at(first + (4 * step))) + (at(first + (2 * step)) + at(first + (6 * step)));
  };
#ifdef __AVX2__
  const Vector eight = product(0, 1) + product(1, 1);
  const auto four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
                    __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
#else
  const Vector four = (product(0, 2) + product(2, 2)) + (product(1, 2) + product(3, 2));
#endif
  return (four[0] + four[2]) + (four[1] + four[3]);
}

}  // namespace playout::strips
