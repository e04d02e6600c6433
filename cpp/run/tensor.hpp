// A view as float32, for any game: its fields in order, each flattened and encoded.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/cpu_path.hpp"
#include "run/engine.hpp"

namespace playout {

class TensorLayout {
 public:
  static constexpr std::size_t kRowsAtOnce = 16;  // few enough to stay in the cache

  struct Slot {
    std::string_view name;
    std::size_t offset = 0;  // in the view
    bool is_byte = false;
    int numbers = 0;
    Encoding encoding;
    int begin = 0;  // in the tensor
    int end = 0;
  };

  explicit TensorLayout(const Engine& engine);

  const std::vector<Slot>& slots() const { return slots_; }
  int size() const { return slots_.back().end; }
  // Views and tensors lie end to end. Any bytes are safe as a view.
  void write(const void* views, float* tensors, std::size_t count = 1) const;

 private:
  template <int Number>
  void write(OnPath<Number> path, const void* views, float* tensors, std::size_t count) const;

  std::size_t view_size_;
  std::vector<Slot> slots_;
};

}  // namespace playout
