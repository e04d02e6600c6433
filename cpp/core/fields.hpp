// Describes a plain struct to the rest of the engine: one table gives its NumPy dtype, the
// attributes of a Python view and the layout of its tensor.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/value.hpp"

namespace playout {

// How a field's numbers enter the tensor, whose entries all lie between -1 and 1.
struct Encoding {
  enum class Kind { kScaled, kCapped, kSquashed, kOneHot, kRanged, kTallied };
  Kind kind = Kind::kScaled;
  int first = 0;
  int last = 1;
  Names labels;
  int excess = 0;  // how far past `last` a capped number may go
  int total = 0;   // the most that all the numbers of a tallied field add up to

  // The entries that one number takes.
  constexpr int width() const { return kind == Kind::kOneHot ? last - first + 1 : 1; }
  // The least and the most that a number may be.
  constexpr std::pair<int, int> bounds() const {
    if (kind == Kind::kSquashed) return {INT32_MIN, INT32_MAX};
    return {kind == Kind::kOneHot ? first - 1 : first, last + excess};
  }
  constexpr int scale() const { return kind == Kind::kRanged && -first > last ? -first : last; }
};

// x / most, for a number from 0 to `most`.
constexpr Encoding scaled(int most) { return {Encoding::Kind::kScaled, 0, most, {}}; }
// As `scaled(scale)`, but at most 1, for a number that some options let go up to `most`.
constexpr Encoding capped(int scale, int most) {
  return {Encoding::Kind::kCapped, 0, scale, {}, most - scale};
}
// x / (|x| + typical), for a number with no useful bound.
constexpr Encoding squashed(int typical) { return {Encoding::Kind::kSquashed, 0, typical, {}}; }
// x / the larger of -`least` and `most`, for a range that holds 0 and may be far wider than play
// needs.
constexpr Encoding ranged(int least, int most) {
  return {Encoding::Kind::kRanged, least, most, {}};
}
// As `scaled`, for counts in bytes, which are mostly 0.
constexpr Encoding tallied(int most, int total) {
  return {Encoding::Kind::kTallied, 0, most, {}, 0, total};
}
// An entry for each value from `first` to `last`. `first - 1` may stand for "none".
constexpr Encoding one_hot(int first, int last) {
  return {Encoding::Kind::kOneHot, first, last, {}};
}
// One-hot, for a code whose values have names; `game.labels` gives them to Python.
constexpr Encoding labelled(Names labels) {
  return {Encoding::Kind::kOneHot, 0, static_cast<int>(labels.size()) - 1, labels};
}

struct Field {
  std::string_view name;
  std::size_t offset = 0;
  bool is_byte = false;  // int8, which a built-in game declares as a uint8 below 128; else int32
  std::vector<int> shape;
  bool by_player = false;  // the first axis starts with the viewer, and is trimmed to `players`
  Encoding encoding;
  bool is_learned = true;  // a network that reads the view's fields is told it

  std::size_t numbers() const {
    return std::accumulate(shape.begin(), shape.end(), 1, std::multiplies());
  }
  std::size_t bytes() const { return numbers() * (is_byte ? 1 : sizeof(std::int32_t)); }

  std::vector<int> shape_for(int players) const {
    std::vector<int> trimmed = shape;
    if (by_player) trimmed.front() = players;
    return trimmed;
  }
};

using Fields = std::vector<Field>;

namespace detail {
inline void add_axes(Field& /*field*/, const std::int32_t& /*number*/) {}
inline void add_axes(Field& field, const std::uint8_t& /*number*/) { field.is_byte = true; }
template <class Item, std::size_t Size>
void add_axes(Field& field, const std::array<Item, Size>& items) {
  field.shape.push_back(Size);
  add_axes(field, items[0]);
}
}  // namespace detail

// A member is an int32, a uint8 below 128, or nested std::arrays of one of them.
template <class Struct, class Member>
Field field(std::string_view name, Member Struct::* member, Encoding encoding = {}) {
  const Struct sample{};
  Field result;
  result.name = name;
  result.offset = reinterpret_cast<const std::byte*>(&(sample.*member)) -
                  reinterpret_cast<const std::byte*>(&sample);
  result.encoding = encoding;
  detail::add_axes(result, sample.*member);
  return result;
}

template <class Struct, class Member>
Field field_by_player(std::string_view name, Member Struct::* member, Encoding encoding = {}) {
  Field result = field(name, member, encoding);
  result.by_player = true;
  return result;
}

}  // namespace playout
