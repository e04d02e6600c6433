// A float for each horse, as one vector. Only + - * / are used, so every machine agrees on results.
#pragma once

#include <cstdint>

#include "games/longshot/rules/race.hpp"

namespace playout::longshot {

using Numbers [[gnu::vector_size(4 * kHorses)]] = float;
using Integers [[gnu::vector_size(4 * kHorses)]] = std::int32_t;

inline Numbers all(float number) { return number - Numbers{}; }
inline Numbers to_numbers(Integers integers) { return __builtin_convertvector(integers, Numbers); }

// A mask, for `?:`.
inline Integers among(Horses horses) {
  return (Integers{1, 2, 4, 8, 16, 32, 64, 128} & static_cast<int>(horses)) != 0;
}
inline Numbers only(Horses horses, Numbers numbers) {
  return Numbers(among(horses) & Integers(numbers));
}

inline Integers unpack(Packed bytes) {
  const auto low = static_cast<std::int32_t>(bytes);
  const auto high = static_cast<std::int32_t>(bytes >> 32);
  const Integers halves{low, low, low, low, high, high, high, high};
  return (halves >> Integers{0, 8, 16, 24, 0, 8, 16, 24}) & 0xff;
}

inline Numbers larger(Numbers x, Numbers y) { return x > y ? x : y; }
inline Numbers between(float least, Numbers x, float most) {
  return larger(all(least), x < all(most) ? x : all(most));
}

// Combines all eight, and leaves the result in each.
inline Numbers fold(Numbers x, auto combine) {
  x = combine(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
  x = combine(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
  return combine(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6));
}
inline Numbers sum(Numbers numbers) {
  return fold(numbers, [](Numbers x, Numbers y) { return x + y; });
}
inline Numbers largest(Numbers numbers) {
  return fold(numbers, [](Numbers x, Numbers y) { return larger(x, y); });
}

}  // namespace playout::longshot
