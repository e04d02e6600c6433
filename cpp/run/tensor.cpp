#include "run/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace playout {
namespace {

int width_of(const Encoding& encoding) {
  return encoding.kind == Encoding::Kind::kOneHot ? encoding.last - encoding.first + 1 : 1;
}

template <class Number>
void encode(const TensorLayout::Part& part, const Number* __restrict numbers,
            float* __restrict tensor) {
  const Encoding& encoding = part.encoding;
  const auto scale = static_cast<float>(encoding.last);
  switch (encoding.kind) {
    case Encoding::Kind::kScaled:
      for (int index = 0; index < part.numbers; ++index) tensor[index] = numbers[index] / scale;
      break;
    case Encoding::Kind::kSquashed:
      for (int index = 0; index < part.numbers; ++index) {
        const auto number = static_cast<float>(numbers[index]);
        tensor[index] = number / (std::abs(number) + scale);
      }
      break;
    case Encoding::Kind::kOneHot:
      std::fill(tensor, tensor + (part.end - part.begin), 0.0F);
      for (int index = 0; index < part.numbers; ++index) {
        const int number = numbers[index];
        if (number < encoding.first || number > encoding.last) continue;
        tensor[(index * width_of(encoding)) + number - encoding.first] = 1;
      }
      break;
  }
}

}  // namespace

TensorLayout::TensorLayout(const Engine& engine) {
  int begin = 0;
  for (const Field& field : engine.info().view_fields) {
    int numbers = 1;
    for (const int extent : field.shape_for(engine.players())) numbers *= extent;
    const int end = begin + (numbers * width_of(field.encoding));
    parts_.push_back(
        {field.name, field.offset, field.is_byte, numbers, field.encoding, begin, end});
    begin = end;
  }
}

void TensorLayout::write(const void* view, float* tensor) const {
  for (const Part& part : parts_) {
    const void* numbers = static_cast<const std::byte*>(view) + part.offset;
    if (part.is_byte) {
      encode(part, static_cast<const std::uint8_t*>(numbers), tensor + part.begin);
    } else {
      encode(part, static_cast<const std::int32_t*>(numbers), tensor + part.begin);
    }
  }
}

}  // namespace playout
