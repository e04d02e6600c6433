// Tools for kernels that play one game in each byte of a vector. They use the compiler's vector
// extensions, so the same code serves every x86 path and Arm. A comparison gives 0 or -1 in a lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "core/columns.hpp"
#include "core/cpu_path.hpp"
#include "core/random.hpp"

namespace playout::lanes {

inline constexpr int kCount = kVectorBytes;

using Bytes [[gnu::vector_size(kCount)]] = std::int8_t;
using Words [[gnu::vector_size(kCount)]] = std::uint32_t;
using Pairs [[gnu::vector_size(kCount)]] = std::uint64_t;

static_assert(std::endian::native == std::endian::little, "lanes are packed into words by shifts");

inline Bytes all(int value) { return Bytes{} + static_cast<std::int8_t>(value); }

// A bit for each lane that is not 0.
inline std::uint64_t not_zero(Bytes bytes) {
#ifdef __AVX512BW__
  return _mm512_test_epi8_mask(__m512i(bytes), __m512i(bytes));
#elif defined(__AVX2__)
  return ~static_cast<std::uint32_t>(_mm256_movemask_epi8(__m256i(bytes == 0)));
#elif defined(__SSE2__)
  return _mm_movemask_epi8(__m128i(bytes == 0)) ^ 0xffff;
#else
  const auto ones = Pairs((bytes != 0) & 1);
  return set_of_ones(ones[0]) | (set_of_ones(ones[1]) << 8);
#endif
}

// Adds 1 in the lanes where `one` is the greater. AVX-512 has a masked addition, and the others
// have masks that can be subtracted.
inline void count_greater(Bytes& counts, Bytes one, Bytes other) {
  if constexpr (kCount == 64) {
    counts = one > other ? counts + 1 : counts;
  } else {
    counts -= one > other;
  }
}

// Widens the lanes, which must not be negative, into consecutive items.
template <class Item>
void store(Bytes lanes, Item* items, int factor = 1) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, kCount>>(lanes);
#pragma GCC unroll 1
  for (int lane = 0; lane < kCount; ++lane) items[lane] = static_cast<Item>(bytes[lane] * factor);
}

// The low word of each pair, times `factor`. GCC does not find x86's one instruction for this.
inline Pairs times(Pairs pairs, std::uint32_t factor) {
#ifdef __AVX512BW__
  return Pairs(_mm512_maskz_mul_epu32(0xff, __m512i(pairs), _mm512_set1_epi64(factor)));
#elif defined(__AVX2__)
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
  // x86 has it only for floats, where GCC does not look.
  [[maybe_unused]] constexpr int kSecondAndFourth = 0xdd;
#ifdef __AVX512BW__
  return Words(_mm512_maskz_shuffle_ps(0xffff, __m512(even), __m512(odd), kSecondAndFourth));
#elif defined(__AVX2__)
  return Words(_mm256_shuffle_ps(__m256(even), __m256(odd), kSecondAndFourth));
#elif defined(__SSE2__)
  return Words(_mm_shuffle_ps(__m128(even), __m128(odd), kSecondAndFourth));
#else
  return __builtin_shufflevector(Words(even), Words(odd), 1, 3, 5, 7);
#endif
}

// The keys of kCount games.
class Keys {
 public:
  explicit Keys(const Deals& deals) {
    const std::uint64_t origin = deal_counter(deals.seed, deals.first);
    const auto keys_of = [&](Pairs steps) { return mix<Pairs>(origin + steps); };
    if (deals.offsets == nullptr) {
      gather([](int row) { return row * kDrawStep; }, keys_of);
    } else {
      gather([&](int row) { return deals.offsets[row] * kDrawStep; }, keys_of);
    }
  }

  explicit Keys(const std::uint64_t* keys) {
    gather([&](int row) { return keys[row]; }, [](Pairs given) { return given; });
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
  // Byte b of word w is lane 4w + b. `high_words` reorders the words here and again in `below`,
  // which puts them back.
  void gather(auto number_of, auto keys_of) {
    const auto keys_from = [&](int lane) {
      Pairs numbers{};
#pragma GCC unroll 8
      for (int pair = 0; pair < kCount / 8; ++pair) numbers[pair] = number_of(lane + (8 * pair));
      return keys_of(numbers);
    };
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; ++byte) {
      const auto first = keys_from(byte);
      const auto second = keys_from(byte + 4);
      low_[byte] = high_words(first << 32, second << 32);
      high_[byte] = high_words(first, second);
    }
  }

  std::array<Words, 4> low_{};
  std::array<Words, 4> high_{};
};

}  // namespace playout::lanes
