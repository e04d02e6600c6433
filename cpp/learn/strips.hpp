// Arithmetic on strips, for wide files alone. No result depends on the width of a vector: numbers
// are combined place by place, and a strip is summed in one fixed order.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "core/cpu_path.hpp"
#include "learn/network.hpp"

namespace playout::strips {

inline constexpr int kLanes = kVectorBytes / sizeof(float);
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
  Sum() = default;
  [[gnu::always_inline]] explicit Sum(const Strip& first) {
    for_each_vector([&](int index) { sums_[index] = vectors(first)[index]; });
  }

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
  std::uint64_t set = 0;
  for_each_vector([&](int index) {
    const Vector numbers = vectors(strip)[index];
#ifdef __AVX512BW__
    const std::uint64_t bits = _mm512_cmp_ps_mask(numbers, Vector{}, _CMP_GT_OQ);
#elif defined(__AVX2__)
    const std::uint64_t bits = _mm256_movemask_ps(Vector(numbers > 0));
#else
    const Flags own = (numbers > 0) & Flags{1, 2, 4, 8};
    const std::uint64_t bits = own[0] | own[1] | own[2] | own[3];
#endif
    set |= bits << (index * kLanes);
  });
  return set;
}

// The upper half is added to the lower half until one number is left.
[[gnu::always_inline]] inline float dot(const Strip& one, const Strip& other) {
  const auto at = [&](int index) { return vectors(one)[index] * vectors(other)[index]; };
  const auto folded = [&](int first) {  // four times, to 16 numbers
    constexpr int kStep = 16 / kLanes;
    return (at(first) + at(first + (2 * kStep))) + (at(first + kStep) + at(first + (3 * kStep)));
  };
#ifdef __AVX512BW__
  const Vector sixteen = folded(0);
  const auto eight = __builtin_shufflevector(sixteen, sixteen, 0, 1, 2, 3, 4, 5, 6, 7) +
                     __builtin_shufflevector(sixteen, sixteen, 8, 9, 10, 11, 12, 13, 14, 15);
#elif defined(__AVX2__)
  const Vector eight = folded(0) + folded(1);
#endif
#ifdef __AVX2__
  const auto four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
                    __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
#else
  const Vector four = (folded(0) + folded(2)) + (folded(1) + folded(3));
#endif
  return (four[0] + four[2]) + (four[1] + four[3]);
}

}  // namespace playout::strips
