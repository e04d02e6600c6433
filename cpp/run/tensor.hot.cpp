#include "run/tensor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace playout {
namespace {

// One slot of several views, and its place in their tensors.
template <class Number>
struct Rows {
  const std::byte* numbers;
  std::size_t view_size;
  float* entries;
  std::size_t tensor_size;
  int count;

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
void map_each(const Rows<Number>& rows, int count, Map map) {
  if (count < 8) {
    for (int index = 0; index < count; ++index) {
      for (int row = 0; row < rows.count; ++row) rows.to(row)[index] = map(rows.from(row)[index]);
    }
    return;
  }
  for (int next = 0; next < count; next += 8) {
    const int index = std::min(next, count - 8);
    for (int row = 0; row < rows.count; ++row) {
      map_eight(rows.from(row) + index, rows.to(row) + index, map);
    }
  }
}

// The entries are zero to begin with.
template <class Number>
void mark_each(const Rows<Number>& rows, int count, const Encoding& encoding) {
  const unsigned first = encoding.first;
  const unsigned width = encoding.width();
  for (int row = 0; row < rows.count; ++row) {
    for (int index = 0; index < count; ++index) {
      const unsigned place = rows.from(row)[index] - first;
      if (place < width) rows.to(row)[(index * width) + place] = 1;
    }
  }
}

template <class Number>
void encode(const TensorLayout::Slot& slot, const Rows<Number>& rows) {
  const auto scale = static_cast<float>(slot.encoding.scale());
  switch (slot.encoding.kind) {
    case Encoding::Kind::kScaled:
    case Encoding::Kind::kRanged:
    case Encoding::Kind::kTallied:
      map_each(rows, slot.numbers, [scale](float number) { return number / scale; });
      break;
    case Encoding::Kind::kCapped:
      map_each(rows, slot.numbers,
               [scale](float number) { return std::min(number, scale) / scale; });
      break;
    case Encoding::Kind::kSquashed:
      map_each(rows, slot.numbers,
               [scale](float number) { return number / (std::abs(number) + scale); });
      break;
    case Encoding::Kind::kOneHot:
      mark_each(rows, slot.numbers, slot.encoding);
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
    for (const Slot& slot : slots_) {
      const auto* numbers =
          static_cast<const std::byte*>(views) + (first * view_size_) + slot.offset;
      if (slot.is_byte) {
        encode<std::int8_t>(slot, {numbers, view_size_, block + slot.begin, length, rows});
      } else {
        encode<std::int32_t>(slot, {numbers, view_size_, block + slot.begin, length, rows});
      }
    }
  }
}

template void TensorLayout::write(ThisPath, const void*, float*, std::size_t) const;

}  // namespace playout
