// Between bitboards and the grids of bytes that NumPy sees.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "games/copenhagen/rules/state.hpp"

namespace playout::copenhagen {

// Writes a small number for each cell, from the sets of cells that have each binary digit.
template <std::size_t Digits>
void write_grid(const std::array<Cells, Digits>& digits, Grid& grid) {
#pragma GCC unroll 6
  for (int next = 0; next < kCells; next += 8) {
    const int first = std::min(next, kCells - 8);  // the last eight overlap
    std::uint64_t word = 0;
#pragma GCC unroll 3
    for (std::size_t digit = 0; digit < Digits; ++digit) {
      word += kOnesOf[(digits[digit] >> first) & 0xff] << digit;
    }
    std::memcpy(reinterpret_cast<std::byte*>(&grid) + first, &word, sizeof word);
  }
}

// A byte for each cell, in words, so that eight cells are handled at once.
class CellBytes {
 public:
  explicit CellBytes(const Grid& grid) { std::memcpy(words_.data(), &grid, sizeof grid); }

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
