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

#include "core/columns.hpp"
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

// The high words of both, in the order that takes one instruction: of each four words of the
// input, first the even ones' and then the odd ones'.
inline Words high_words(Pairs even, Pairs odd) {
#ifdef __AVX2__
  return __builtin_shufflevector(Words(even), Words(odd), 1, 3, 9, 11, 5, 7, 13, 15);
#else
  return __builtin_shufflevector(Words(even), Words(odd), 1, 3, 5, 7);
#endif
}

// The keys of kCount deals.
class Keys {
 public:
  explicit Keys(const Deals& deals) {
    // Byte b of word w is lane 4w + b. `high_words` reorders the words here and again in `below`,
    // which puts them back.
    const std::uint64_t origin = deal_counter(deals.seed, deals.first);
    const auto keys_from = [&](int lane) {
      Pairs steps{};
      for (int pair = 0; pair < kCount / 8; ++pair) {
        const int row = lane + (8 * pair);
        steps[pair] = (deals.offsets == nullptr ? row : deals.offsets[row]) * kDrawStep;
      }
      return mix<Pairs>(origin + steps);
    };
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; ++byte) {
      const auto first = keys_from(byte);
      const auto second = keys_from(byte + 4);
      low_[byte] = high_words(first << 32, second << 32);
      high_[byte] = high_words(first, second);
    }
  }

  using Bits = std::array<Words, 4>;

  // In each lane, what Rng::bits gives for the draw at `position`.
  Bits bits(std::uint64_t position) const {
    Bits result;
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; ++byte) {
      result[byte] = scramble(low_[byte] ^ static_cast<std::uint32_t>(position),
                              high_[byte] ^ static_cast<std::uint32_t>(position >> 32));
    }
    return result;
  }

  // What Rng::below makes of those bits; `count` is at most 128.
  static Bytes below(const Bits& bits, std::uint32_t count) {
    Words draws{};
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; ++byte) {
      const auto pairs = Pairs(bits[byte]);
      draws |= high_words(times(pairs, count), times(pairs >> 32, count)) << (8 * byte);
    }
    return Bytes(draws);
  }

 private:
  std::array<Words, 4> low_{};
  std::array<Words, 4> high_{};
};

}  // namespace playout::lanes
