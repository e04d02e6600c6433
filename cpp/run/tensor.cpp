#include "run/tensor.hpp"

namespace playout {

TensorLayout::TensorLayout(const Engine& engine) : view_size_(engine.info().view_size) {
  int begin = 0;
  for (const Field& field : engine.info().view_fields) {
    int numbers = 1;
    for (const int extent : field.shape_for(engine.players())) numbers *= extent;
    const int end = begin + (numbers * field.encoding.width());
    slots_.push_back(
        {field.name, field.offset, field.is_byte, numbers, field.encoding, begin, end});
    begin = end;
  }
}

void TensorLayout::write(const void* views, float* tensors, std::size_t count) const {
  on_hot_path([&](auto path) { write(path, views, tensors, count); });
}

}  // namespace playout
