// Between bitboards and the grids of bytes that NumPy sees.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "games/copenhagen/rules/state.hpp"

namespace playout::copenhagen {

// A byte for each cell, in words, so that eight cells are handled at once.
class CellBytes {
 public:
  CellBytes() = default;
  explicit CellBytes(const Grid& grid) { std::memcpy(words_.data(), &grid, sizeof grid); }

  CellBytes& add(Cells cells, int amount = 1) {
    for (int word = 0; word < kWords; ++word) {
      words_[word] += kOnesOf[(cells >> (8 * word)) & 0xff] * amount;
    }
    return *this;
  }

  void write(Grid& grid) const { std::memcpy(&grid, words_.data(), sizeof grid); }

  // The cells whose byte has this bit set.
  Cells with_bit(int index) const {
    Cells cells = 0;
    for (int word = 0; word < kWords; ++word) {
      cells |= set_of_ones((words_[word] >> index) & kOnesOf[0xff]) << (8 * word);
    }
    return cells;
  }

 private:
  static_assert(std::endian::native == std::endian::little && sizeof(Grid) == kCells);
  static constexpr int kWords = (kCells + 7) / 8;

  std::array<std::uint64_t, kWords> words_{};
};

}  // namespace playout::copenhagen
