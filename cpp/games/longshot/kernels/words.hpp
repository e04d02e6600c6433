// Tools for playing one game in each 32-bit word of a vector. A mask is all ones or all zeros in
// each word.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/lanes.hpp"
#include "games/longshot/rules/race.hpp"

namespace playout::longshot::words {

using lanes::Words;
using Signed [[gnu::vector_size(sizeof(Words))]] = std::int32_t;

inline constexpr int kLanes = sizeof(Words) / 4;
inline constexpr std::uint32_t kByteOnes = 0x01010101;

inline Words all(std::uint32_t value) { return Words{} + value; }
inline Words is_zero(Words words) { return Words(words == 0); }
inline Words contains(Words set, Words member) { return -((set >> member) & 1); }
inline Words is_less(Words small, Words large) { return Words(Signed(small) < Signed(large)); }
inline Words either(Words mask, Words yes, Words no) { return Signed(mask) < 0 ? yes : no; }
inline Words at_most(Words words, std::uint32_t most) { return words < most ? words : all(most); }

inline Words look_up(const ByHorse<std::uint32_t>& table, Words horses) {
#ifdef __AVX512BW__
  const __m512i twice = _mm512_maskz_broadcast_i32x8(0xffff, std::bit_cast<__m256i>(table));
  return Words(_mm512_maskz_permutexvar_epi32(0xffff, __m512i(horses), twice));
#elif defined(__AVX2__)
  return Words(_mm256_permutevar8x32_epi32(std::bit_cast<__m256i>(table), __m256i(horses)));
#else
  Words found;
  for (int lane = 0; lane < kLanes; ++lane) found[lane] = table[horses[lane] % kHorses];
  return found;
#endif
}

// A bit for each lane of a mask.
inline unsigned lanes_of(Words mask) {
#ifdef __AVX512BW__
  return _mm512_movepi32_mask(__m512i(mask));
#elif defined(__AVX2__)
  return _mm256_movemask_ps(__m256(mask));
#else
  unsigned set = 0;
  for (int lane = 0; lane < kLanes; ++lane) set |= mask[lane] & bit(lane);
  return set;
#endif
}

// 64 bits in each lane. As a Packed, it has a byte for each horse.
struct Wide {
  Words low;
  Words high;

  static Wide of(std::uint64_t value) { return {all(value), all(value >> 32)}; }
  static Wide ones_of(Words horses) {
    constexpr std::uint32_t kSpread = 0x00204081;
    return {((horses & 0xf) * kSpread) & kByteOnes, ((horses >> 4) * kSpread) & kByteOnes};
  }
  static Wide in_byte(Words horse, Words value) {
    const Words shifted = value << ((horse & 3) * 8);
    const Words is_high = is_less(all(3), horse);
    return {shifted & ~is_high, shifted & is_high};
  }

  std::uint64_t get(int lane) const { return low[lane] | (std::uint64_t{high[lane]} << 32); }
  void set(int lane, std::uint64_t value) {
    low[lane] = value;
    high[lane] = value >> 32;
  }

  Words byte(Words horse) const {
    return (either(horse << 29, high, low) >> ((horse & 3) * 8)) & 0xff;
  }

  // The horses whose byte has its top bit set.
  Words top_bits() const {
    return ((((low >> 7) & kByteOnes) | ((high >> 3) & (kByteOnes << 4))) * 0x01020408) >> 24;
  }

  Words at_least(int least) const { return (*this + of((128 - least) * kOneEach)).top_bits(); }

  // Byte by byte: no sum may pass 255.
  Wide operator+(Wide other) const { return {low + other.low, high + other.high}; }

  // As one number, in the lanes of `mask`.
  void advance(std::uint64_t step, Words mask) {
    const Words before = low;
    low += mask & static_cast<std::uint32_t>(step);
    high += (mask & static_cast<std::uint32_t>(step >> 32)) - Words(low < before);
  }
};

// What Rng::below gives for the draw at `position`; `count` is below 2^16.
inline Words below(Wide key, Wide position, Words count) {
  const Words bits = scramble(key.low ^ position.low, key.high ^ position.high);
  return (((bits >> 16) * count) + (((bits & 0xffff) * count) >> 16)) >> 16;
}

// Counts the members of a set of `Size` bits, and finds the one with a given rank.
template <int Size>
class Census {
 public:
  explicit Census(Words set) {
    constexpr std::array<std::uint32_t, 5> kEven{0x55555555, 0x33333333, 0x0f0f0f0f, 0xff00ff,
                                                 0xffff};
    counts_[0] = set;
#pragma GCC unroll 5
    for (int level = 0; level < kLevels; ++level) {
      const Words parts = counts_[level];
      counts_[level + 1] = level < 2
                               ? (parts & kEven[level]) + ((parts >> bit(level)) & kEven[level])
                               : (parts + (parts >> bit(level))) & kEven[level];
    }
  }

  Words count() const { return counts_[kLevels]; }

  Words nth(Words rank) const {
    Words member{};
#pragma GCC unroll 5
    for (int level = kLevels - 1; level >= 0; --level) {
      const Words in_lower_half = (counts_[level] >> member) & first_bits(bit(level));
      const Words is_lower = is_less(rank, in_lower_half);
      rank -= in_lower_half & ~is_lower;
      member |= bit(level) & ~is_lower;
    }
    return member;
  }

 private:
  static constexpr int kLevels = lowest(Size);
  std::array<Words, kLevels + 1> counts_;  // of the members in each run of 1, 2, 4... bits
};

}  // namespace playout::longshot::words
