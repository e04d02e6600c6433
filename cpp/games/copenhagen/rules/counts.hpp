// A small number for each colour, a byte each in one word, so that all five are handled at once.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/containers.hpp"
#include "games/copenhagen/rules/components.hpp"

namespace playout::copenhagen {

// No count may be negative, and the total must stay below 128.
class Counts {
 public:
  constexpr Counts() = default;
  static constexpr Counts of(int colour, int count = 1) {
    return Counts(static_cast<std::uint64_t>(count) << (8 * colour));
  }
  static constexpr Counts each(int count) { return Counts(kOnes * count); }

  constexpr int operator[](int colour) const {
    return static_cast<std::uint8_t>(bytes_ >> (8 * colour));
  }
  constexpr int total() const { return static_cast<std::uint8_t>((bytes_ * kOnes) >> 32); }
  constexpr std::uint64_t bytes() const { return bytes_; }

  // 1 for each colour with `count` or more, else 0.
  constexpr Counts at_least(int count) const {
    return Counts(((bytes_ + (kOnes * (128 - count))) >> 7) & kOnes);
  }

  // The colours whose count is not 0, as a bit set.
  constexpr unsigned colours() const {
    return ((at_least(1).bytes_ * 0x0102040810) >> 32) & first_bits(kColours);
  }

  // The colour of a single card; kNoColour for none.
  constexpr int colour() const { return bytes_ == 0 ? kNoColour : lowest(bytes_) / 8; }

  // For each colour, the highest count among the other four.
  [[gnu::noinline]] constexpr Counts best_of_others() const {
    int best = 0;
    int second = 0;
    for (int colour = 0; colour < kColours; ++colour) {
      second = std::max(second, std::min(best, (*this)[colour]));
      best = std::max(best, (*this)[colour]);
    }
    return Counts((kOnes * best) - (at_least(best).bytes_ * (best - second)));
  }

  constexpr Counts operator+(Counts other) const { return Counts(bytes_ + other.bytes_); }
  constexpr Counts operator-(Counts other) const { return Counts(bytes_ - other.bytes_); }
  constexpr void operator+=(Counts other) { bytes_ += other.bytes_; }
  constexpr void operator-=(Counts other) { bytes_ -= other.bytes_; }
  constexpr void operator|=(Counts flags) { bytes_ |= flags.bytes_; }
  constexpr bool operator==(const Counts&) const = default;

  // The lower of the two counts, for each colour.
  constexpr Counts common(Counts other) const {
    const std::uint64_t is_higher = (((bytes_ | (kOnes << 7)) - other.bytes_) >> 7) & kOnes;
    return Counts(bytes_ ^ ((bytes_ ^ other.bytes_) & (is_higher * 0xff)));
  }

 private:
  friend class Pile;
  static constexpr std::uint64_t kOnes = 0x0101010101;
  constexpr explicit Counts(std::uint64_t bytes) : bytes_(bytes) {}

  std::uint64_t bytes_ = 0;
};

// Cards to draw from. It keeps running totals by colour, which make a draw a single comparison.
class Pile {
 public:
  constexpr Pile() = default;
  constexpr explicit Pile(Counts cards)
      : totals_((cards.bytes_ * kOnes) & kAll), size_(cards.total()) {}

  constexpr int size() const { return size_; }
  constexpr Counts cards() const { return Counts((totals_ - (totals_ << 8)) & kAll); }

  // Takes the card with `rank` cards before it, when they lie in order of colour.
  constexpr Counts draw(int rank) {
    const std::uint64_t from_here = ((totals_ + (kOnes * (127 - rank))) >> 7) & kOnes;
    totals_ -= from_here;
    --size_;
    return Counts(from_here & -from_here);
  }

 private:
  static constexpr std::uint64_t kOnes = Counts::kOnes;
  static constexpr std::uint64_t kAll = kOnes * 0xff;

  std::uint64_t totals_ = 0;
  int size_ = 0;
};

}  // namespace playout::copenhagen
