// A view as float32, for any game: its fields in order, each flattened and encoded.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "run/engine.hpp"

namespace playout {

class TensorLayout {
 public:
  struct Part {
    std::string_view name;
    std::size_t offset = 0;  // in the view
    bool is_byte = false;
    int numbers = 0;
    Encoding encoding;
    int begin = 0;  // in the tensor
    int end = 0;
  };

  explicit TensorLayout(const Engine& engine);

  const std::vector<Part>& parts() const { return parts_; }
  int size() const { return parts_.back().end; }
  // Any bytes are safe as a view.
  void write(const void* view, float* tensor) const;

 private:
  std::vector<Part> parts_;
};

}  // namespace playout
