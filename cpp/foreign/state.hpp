// The bytes of a game whose rules are a user's. Its Definition says where each field lies.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/outcome.hpp"

namespace playout::foreign {

inline constexpr std::size_t kMostBytes = 32 << 10;  // of a state, and of a view

// What the engine keeps beside the fields. Compiled rules know this layout.
struct Header {
  std::uint32_t size = sizeof(Header);  // the bytes in use, a multiple of 8
  Seats to_act = 0;
  std::int32_t length = 0;  // the moves, with those that seats make at once counted as one
  std::int32_t moves = 0;
  std::int32_t players = 0;
  std::uint16_t awaited =
      0;  // seats that were to act together with others, and have not moved since
  std::uint16_t has_failed_ahead = 0;  // the kernel need not try again before each move
};

// The rest is never touched, and in a Storage it does not exist.
struct alignas(8) State : Header {
  State() {}  // NOLINT(modernize-use-equals-default): that would zero all of it
  State(const State& other) : Header(other) { std::memcpy(at(0), other.at(0), other.size); }
  State& operator=(const State& other) {
    if (this != &other) std::memcpy(at(0), other.at(0), other.size);
    return *this;
  }
  ~State() = default;

  std::byte* at(std::size_t offset) { return reinterpret_cast<std::byte*>(this) + offset; }
  const std::byte* at(std::size_t offset) const {
    return reinterpret_cast<const std::byte*>(this) + offset;
  }

  std::array<std::byte, kMostBytes - sizeof(Header)> fields;
};

struct alignas(8) View {
  View() {}  // NOLINT(modernize-use-equals-default)
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() = default;

  std::byte* at(std::size_t offset) { return reinterpret_cast<std::byte*>(this) + offset; }
  const std::byte* at(std::size_t offset) const {
    return reinterpret_cast<const std::byte*>(this) + offset;
  }

  std::int32_t seat;
  std::int32_t players;
  std::int32_t is_to_act;
  std::int32_t game_length;
  std::array<std::byte, kMostBytes - 16> fields;
};

// A signed number of 1, 2 or 4 bytes.
inline int load(const std::byte* place, int width) {
  const auto as = [&]<class Number>(Number number) {
    std::memcpy(&number, place, sizeof number);
    return int{number};
  };
  return width == 1 ? as(std::int8_t{}) : width == 2 ? as(std::int16_t{}) : as(std::int32_t{});
}

inline void store(std::byte* place, int width, int number) {
  const auto as = [&](auto narrow) { std::memcpy(place, &narrow, sizeof narrow); };
  if (width == 1) return as(static_cast<std::int8_t>(number));
  if (width == 2) return as(static_cast<std::int16_t>(number));
  as(number);
}

}  // namespace playout::foreign
