#include "run/tensor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace playout {
namespace {

// One part of several views, and its place in their tensors.
template <class Number>
struct Strip {
  const std::byte* numbers;
  std::size_t view_size;
  float* entries;
  std::size_t tensor_size;
  int rows;

  const Number* from(int row) const {
    return reinterpret_cast<const Number*>(numbers + (row * view_size));
  }
  float* to(int row) const { return entries + (row * tensor_size); }
};

// Spelt so that GCC makes it one vector's work, for bytes too.
template <class Number, class Map>
void map_eight(const Number* from, float* entries, Map map) {
  const std::array<std::int32_t, 8> numbers{from[0], from[1], from[2], from[3],
                                            from[4], from[5], from[6], from[7]};
#pragma GCC unroll 1
  for (int index = 0; index < 8; ++index) entries[index] = map(numbers[index]);
}

// The last eight overlap those before them, which costs less than a loop over the remainder.
template <class Number, class Map>
void map_each(const Strip<Number>& strip, int count, Map map) {
  if (count < 8) {
    for (int index = 0; index < count; ++index) {
      for (int row = 0; row < strip.rows; ++row) strip.to(row)[index] = map(strip.from(row)[index]);
    }
    return;
  }
  for (int next = 0; next < count; next += 8) {
    const int index = std::min(next, count - 8);
    for (int row = 0; row < strip.rows; ++row) {
      map_eight(strip.from(row) + index, strip.to(row) + index, map);
    }
  }
}

// The entries are zero to begin with.
template <class Number>
void mark_each(const Strip<Number>& strip, int count, const Encoding& encoding) {
  const unsigned first = encoding.first;
  const unsigned width = encoding.width();
  for (int row = 0; row < strip.rows; ++row) {
    for (int index = 0; index < count; ++index) {
      const unsigned place = strip.from(row)[index] - first;
      if (place < width) strip.to(row)[(index * width) + place] = 1;
    }
  }
}

template <class Number>
void encode(const TensorLayout::Slot& part, const Strip<Number>& strip) {
  const auto scale = static_cast<float>(part.encoding.last);
  switch (part.encoding.kind) {
    case Encoding::Kind::kScaled:
      map_each(strip, part.numbers, [scale](float number) { return number / scale; });
      break;
    case Encoding::Kind::kCapped:
      map_each(strip, part.numbers,
               [scale](float number) { return std::min(number, scale) / scale; });
      break;
    case Encoding::Kind::kSquashed:
      map_each(strip, part.numbers,
               [scale](float number) { return number / (std::abs(number) + scale); });
      break;
    case Encoding::Kind::kOneHot:
      mark_each(strip, part.numbers, part.encoding);
      break;
  }
}

}  // namespace

// Field by field over a few views at a time, so that each field's set-up is paid once for all.
template <int Number>
void TensorLayout::write(OnPath<Number> /*path*/, const void* views, float* tensors,
                         std::size_t count) const {
  const std::size_t length = size();
  for (std::size_t first = 0; first < count; first += kRowsAtOnce) {
    const auto rows = static_cast<int>(std::min(kRowsAtOnce, count - first));
    float* block = tensors + (first * length);
    std::fill_n(block, rows * length, 0.0F);
    for (const Slot& part : parts_) {
      const auto* numbers =
          static_cast<const std::byte*>(views) + (first * view_size_) + part.offset;
      if (part.is_byte) {
        encode<std::uint8_t>(part, {numbers, view_size_, block + part.begin, length, rows});
      } else {
        encode<std::int32_t>(part, {numbers, view_size_, block + part.begin, length, rows});
      }
    }
  }
}

template void TensorLayout::write(ThisPath, const void*, float*, std::size_t) const;

}  // namespace playout
