// Tools for kernels that play one game in each byte of a vector. They use the compiler's vector
// extensions, so the same code serves SSE2, AVX2 and Arm. A comparison gives 0 or -1 in each lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "core/random.hpp"

namespace playout::lanes {

#ifdef __AVX2__
inline constexpr int kCount = 32;
#else
inline constexpr int kCount = 16;
#endif

using Bytes [[gnu::vector_size(kCount)]] = std::int8_t;
using Words [[gnu::vector_size(kCount)]] = std::uint32_t;
using Pairs [[gnu::vector_size(kCount)]] = std::uint64_t;

static_assert(std::endian::native == std::endian::little, "lanes are packed into words by shifts");

inline Bytes all(int value) { return Bytes{} + static_cast<std::int8_t>(value); }

// Widens the lanes, which must not be negative, into consecutive items.
template <class Item>
void store(Bytes lanes, Item* items, int factor = 1) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, kCount>>(lanes);
#pragma GCC unroll 1
  for (int lane = 0; lane < kCount; ++lane) items[lane] = static_cast<Item>(bytes[lane] * factor);
}

// The low word of each pair, times `factor`. GCC does not find x86's one instruction for this.
inline Pairs times(Pairs pairs, std::uint32_t factor) {
#ifdef __AVX2__
  return Pairs(_mm256_mul_epu32(__m256i(pairs), _mm256_set1_epi64x(factor)));
#elif defined(__SSE2__)
  return Pairs(_mm_mul_epu32(__m128i(pairs), _mm_set1_epi64x(factor)));
#else
  return (pairs & 0xffffffff) * factor;
#endif
}

// The keys of kCount consecutive deals.
class Keys {
 public:
  Keys(std::uint64_t seed, std::uint64_t first_deal) {
    for (int lane = 0; lane < kCount; ++lane) {
      const std::uint64_t key = deal_key(seed, first_deal + lane);
      low_[lane % 4][lane / 4] = static_cast<std::uint32_t>(key);
      high_[lane % 4][lane / 4] = static_cast<std::uint32_t>(key >> 32);
    }
  }

  // In each lane, what Rng::below gives for the draw at `position`; `count` is at most 128.
  Bytes below(std::uint64_t position, std::uint32_t count) const {
    Pairs even{};
    Pairs odd{};
#pragma GCC unroll 4
    for (int byte = 3; byte >= 0; --byte) {
      const auto bits = Pairs(scramble(low_[byte] ^ static_cast<std::uint32_t>(position),
                                       high_[byte] ^ static_cast<std::uint32_t>(position >> 32)));
      // A shift by words keeps the low half of a product out of the high half, which is the draw.
      even = Pairs(Words(even) << 8) | times(bits, count);
      odd = Pairs(Words(odd) << 8) | times(bits >> 32, count);
    }
    return Bytes((even >> 32) | (odd & 0xffffffff00000000));
  }

 private:
  std::array<Words, 4> low_{};
  std::array<Words, 4> high_{};
};

}  // namespace playout::lanes
