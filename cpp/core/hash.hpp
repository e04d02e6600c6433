#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/random.hpp"

namespace playout {

// A well-mixed key of a struct's bytes, padding included. It is NH (Black et al., 1999), which
// takes one multiplication for every 16 bytes.
template <class Struct>
std::uint64_t hash_of(const Struct& value) {
  constexpr std::size_t kPairs = (sizeof value + 15) / 16;
  static constexpr auto kSalts = [] {
    std::array<std::uint64_t, 2 * kPairs> salts{};
    for (std::uint64_t count = 0; std::uint64_t& salt : salts) salt = mix(count += kDrawStep);
    return salts;
  }();
  const auto* const bytes = reinterpret_cast<const std::byte*>(&value);
  __uint128_t sum = 0;
  const auto add = [&](std::size_t pair, std::size_t size) {
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), bytes + (16 * pair), size);
    sum +=
        static_cast<__uint128_t>(words[0] + kSalts[2 * pair]) * (words[1] + kSalts[(2 * pair) + 1]);
  };
  for (std::size_t pair = 0; pair + 1 < kPairs; ++pair) add(pair, 16);
  add(kPairs - 1, sizeof value - (16 * (kPairs - 1)));
  return mix(mix(static_cast<std::uint64_t>(sum)) + static_cast<std::uint64_t>(sum >> 64));
}

// The same kind of key, for a size that is known only at run time, and is a multiple of 8.
inline std::uint64_t hash_of(const void* bytes, std::size_t size) {
  __uint128_t sum = 0;
  std::uint64_t salt = 0;
  for (std::size_t done = 0; done < size; done += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(bytes) + done, sizeof word);
    word += salt += kDrawStep;
    sum += static_cast<__uint128_t>(word) * (std::rotl(word, 29) ^ kDecisionStep);
  }
  return mix(mix(static_cast<std::uint64_t>(sum)) + static_cast<std::uint64_t>(sum >> 64));
}

}  // namespace playout
