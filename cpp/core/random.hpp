// Counted random numbers: a draw is a hash of the deal's key and the draw's position, so it does
// not depend on threads, batch sizes or what was drawn before. docs/randomness.md has the scheme.
#pragma once

#include <cassert>
#include <cstdint>
#include <type_traits>

namespace playout {

inline constexpr std::uint64_t kDrawStep = 0x9e3779b97f4a7c15;
inline constexpr std::uint64_t kDecisionStep = 0xd1b54a32d192ed03;

// The SplitMix64 finaliser: a bijection, so different deals never share a key.
template <class Bits = std::uint64_t>
constexpr Bits mix(std::type_identity_t<Bits> bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// Hashes 64 bits to 32 with 32-bit operations alone, so that `Word` may be a vector of lanes.
// The high bits are the best, and they are the ones that draws use.
template <class Word>
constexpr Word scramble(Word low, Word high) {
  Word bits = low * 0xed5ad4bbU;
  bits = ((bits ^ (bits >> 16)) + high) * 0x21f0aaadU;
  return (bits ^ (bits >> 15)) * 0x735a2d97U;
}

// What is mixed into a deal's key. The next deal's is kDrawStep more.
constexpr std::uint64_t deal_counter(std::uint64_t seed, std::uint64_t deal) {
  return mix(seed + kDrawStep) + (deal * kDrawStep);
}

constexpr std::uint64_t deal_key(std::uint64_t seed, std::uint64_t deal) {
  return mix(deal_counter(seed, deal));
}

// Where the streams of one deal begin. Hashing keeps them far apart.
constexpr std::uint64_t chance_origin(int purpose) { return mix(1 + purpose); }
inline constexpr std::uint64_t kExploreOrigin = mix(128);
inline constexpr std::uint64_t kCompanyOrigin = mix(129);
inline constexpr std::uint64_t kJudgeOrigin = mix(130);
constexpr std::uint64_t seat_origin(std::uint32_t rotation, int seat) {
  return mix(((std::uint64_t{rotation} + 1) << 8) + seat);
}

// Turns random bits into a number below `count`.
constexpr std::uint32_t share_of(std::uint32_t bits, std::uint32_t count) {
  assert(count > 0);
  return static_cast<std::uint32_t>((std::uint64_t{bits} * count) >> 32);
}

class Rng {
 public:
  constexpr Rng() = default;
  constexpr Rng(std::uint64_t key, std::uint64_t position) : key_(key), position_(position) {}

  constexpr std::uint32_t bits() {
    position_ += kDrawStep;
    const std::uint64_t input = key_ ^ position_;
    return scramble(static_cast<std::uint32_t>(input), static_cast<std::uint32_t>(input >> 32));
  }

  // One draw, whatever `count` is; the bias is at most count / 2^32.
  constexpr std::uint32_t below(std::uint32_t count) { return share_of(bits(), count); }

  // In [0, 1), from two draws.
  constexpr double random() {
    const std::uint64_t high = bits() >> 5;
    return static_cast<double>((high << 26) | (bits() >> 6)) * 0x1p-53;
  }

  // The key of an independent stream, from two draws.
  constexpr std::uint64_t new_key() {
    const std::uint64_t high = bits();
    return mix((high << 32) | bits());
  }

  // Seeds another kind of generator, and draws nothing.
  constexpr std::uint64_t seed_for_others() const { return mix(key_ ^ position_); }

  constexpr std::uint64_t key() const { return key_; }
  constexpr std::uint64_t position() const { return position_; }

 private:
  std::uint64_t key_ = 0;
  std::uint64_t position_ = 0;
};

// The generator that a seat gets for one decision; a seat's decisions count from 0.
constexpr Rng decision_rng(std::uint64_t key, std::uint32_t rotation, int seat,
                           std::uint64_t decision) {
  return {key, seat_origin(rotation, seat) + (decision * kDecisionStep)};
}

}  // namespace playout
