#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace playout::guided {

// Memory that never moves, so that questions can point into it. It is used again after `clear`.
class Arena {
 public:
  void* take(std::size_t bytes) {
    const std::size_t words = (bytes + 7) / 8;
    if (words > free_.size()) open_block(words);
    void* taken = free_.data();
    free_ = free_.subspan(words);
    return taken;
  }

  template <class Item>
  std::span<Item> take_many(std::size_t count) {
    return {static_cast<Item*>(take(count * sizeof(Item))), count};
  }

  template <class Item>
  std::span<Item> copy_of(std::span<const Item> items) {
    const std::span<Item> copy = take_many<Item>(items.size());
    std::ranges::copy(items, copy.begin());
    return copy;
  }

  void clear() {
    opened_ = 0;
    free_ = {};
  }

 private:
  static constexpr std::size_t kBlockWords = 2048;

  struct Block {
    std::unique_ptr<std::uint64_t[]> words;  // NOLINT(*-c-arrays): a vector would zero them
    std::size_t size = 0;
  };

  void open_block(std::size_t words) {
    if (opened_ == blocks_.size()) blocks_.emplace_back();
    Block& block = blocks_[opened_++];
    if (block.size < words) {
      block.size = std::max(words, kBlockWords);
      block.words =
          std::make_unique_for_overwrite<std::uint64_t[]>(block.size);  // NOLINT(*-c-arrays)
    }
    free_ = {block.words.get(), block.size};
  }

  std::vector<Block> blocks_;
  std::size_t opened_ = 0;
  std::span<std::uint64_t> free_;
};

}  // namespace playout::guided
