#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace playout {

// Aligned, zeroed storage for `count` structs whose type has been erased.
class Storage {
 public:
  explicit Storage(std::size_t size, std::size_t count = 1)
      : stride_((size + 7) / 8), words_(stride_ * count) {}
  void* at(std::size_t index = 0) { return &words_[index * stride_]; }
  const void* at(std::size_t index = 0) const { return &words_[index * stride_]; }
  std::size_t stride() const { return 8 * stride_; }
  bool operator==(const Storage&) const = default;

 private:
  std::size_t stride_;
  std::vector<std::uint64_t> words_;
};

}  // namespace playout
