// Small containers with no heap: bit sets in plain integers, and lists on the stack.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace playout {

template <std::unsigned_integral Bits = unsigned>
constexpr Bits bit(int index) {
  assert(index >= 0 && index < static_cast<int>(8 * sizeof(Bits)));
  return static_cast<Bits>(Bits{1} << index);
}

constexpr bool has(std::uint64_t set, int index) { return ((set >> index) & 1) != 0; }

// The set {0, ..., count - 1}.
constexpr unsigned first_bits(int count) { return bit(count) - 1; }

constexpr int count_of(std::uint64_t set) { return std::popcount(set); }
constexpr int lowest(std::uint64_t set) { return std::countr_zero(set); }
constexpr int highest(std::uint64_t set) { return 63 - std::countl_zero(set); }

// For each set of up to eight, a word with 1 in the byte of each member.
inline constexpr auto kOnesOf = [] {
  std::array<std::uint64_t, 256> table{};
  for (int set = 0; set < 256; ++set) {
    for (int index = 0; index < 8; ++index) {
      if (has(set, index)) table[set] |= bit<std::uint64_t>(8 * index);
    }
  }
  return table;
}();
static_assert(std::endian::native == std::endian::little, "such words are copied as byte arrays");

// The inverse of `kOnesOf`. The product gathers the low bit of each byte in its top byte.
constexpr std::uint64_t set_of_ones(std::uint64_t ones) {
  return (ones * 0x0102040810204080) >> 56;
}

namespace detail {
template <class Number>
inline constexpr auto kMembersAs = [] {
  std::array<std::array<Number, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    int rank = 0;
    for (unsigned rest = byte; rest != 0; rest &= rest - 1) table[byte][rank++] = lowest(rest);
  }
  return table;
}();
inline constexpr const auto& kNthInByte = kMembersAs<std::uint8_t>;

inline constexpr auto kNibblesOfByte = [] {
  std::array<std::uint32_t, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int rank = 0; rank < 8; ++rank) table[byte] |= kNthInByte[byte][rank] << (4 * rank);
  }
  return table;
}();
}  // namespace detail

// The member with `rank` members below it. It has no branch, because a random rank would be
// mispredicted. pdep is very slow on some processors, but on none that has AVX-512.
constexpr int nth(std::uint64_t set, int rank) {
  assert(rank >= 0 && rank < count_of(set));
#ifdef __AVX512BW__
  if (!std::is_constant_evaluated()) {
    return lowest(__builtin_ia32_pdep_di(bit<std::uint64_t>(rank), set));
  }
#endif
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::uint64_t counts = set - ((set >> 1) & (kOnes * 0x55));
  counts = (counts & (kOnes * 0x33)) + ((counts >> 2) & (kOnes * 0x33));
  const std::uint64_t running = ((counts + (counts >> 4)) & (kOnes * 0x0f)) * kOnes;
  const std::uint64_t passed = (((rank * kOnes) | (kOnes << 7)) - running) & (kOnes << 7);
  const int shift = static_cast<int>(((passed >> 7) * kOnes) >> 56) * 8;
  const int skipped = static_cast<int>(((running << 8) >> shift) & 0xff);
  return shift + detail::kNthInByte[(set >> shift) & 0xff][rank - skipped];
}

// A small set's members in ascending order, four bits each. What lies above them means nothing.
constexpr std::uint64_t nibbles_of(std::uint16_t set) {
  const std::uint64_t low = detail::kNibblesOfByte[set & 0xff];
  const std::uint64_t high = detail::kNibblesOfByte[set >> 8] | 0x88888888;
  return low | (high << (4 * count_of(set & 0xffU)));
}

// `nth` for a small set, in fewer steps.
constexpr int nth_of_16(std::uint16_t set, int rank) {
  assert(rank >= 0 && rank < count_of(set));
  return static_cast<int>((nibbles_of(set) >> (4 * rank)) & 15);
}

// `for (int member : Members(set))` visits a set from its lowest member up.
class Members {
 public:
  constexpr explicit Members(std::uint64_t set) : rest_(set) {}
  constexpr Members begin() const { return *this; }
  static constexpr Members end() { return Members(0); }
  constexpr int operator*() const { return lowest(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const Members&) const = default;

 private:
  std::uint64_t rest_;
};

// A vector with a fixed capacity. Unused places stay uninitialised, so a large one costs nothing.
template <class Item, std::size_t Capacity>
class SmallList {
 public:
  void push_back(const Item& item) {
    assert(size_ < static_cast<int>(Capacity));
    items_[size_++] = item;
  }
  template <std::size_t Count>
  void append(const std::array<Item, Count>& items) {
    assert(size_ + Count <= Capacity);
    const int size = size_;
    std::memcpy(&items_[size], items.data(), sizeof items);
    size_ = size + Count;
  }
  // Appends the members of a set of 8, plus `base`, without a loop. It needs room for all 8.
  void push_members(std::uint8_t set, Item base)
    requires std::same_as<Item, std::int32_t>
  {
    assert(size_ + 8 <= static_cast<int>(Capacity));
    using Eight [[gnu::vector_size(32)]] = std::int32_t;
    Eight members;
    std::memcpy(&members, &detail::kMembersAs<Item>[set], sizeof members);
    members += base;
    const int size = size_;
    std::memcpy(&items_[size], &members, sizeof members);
    size_ = size + count_of(set);
  }
  void shrink_to(int size) {
    assert(size >= 0 && size <= size_);
    size_ = size;
  }
  void clear() { size_ = 0; }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Item& operator[](int index) {
    assert(index >= 0 && index < size_);
    return items_[index];
  }
  const Item& operator[](int index) const {
    assert(index >= 0 && index < size_);
    return items_[index];
  }
  Item* begin() { return items_.data(); }
  Item* end() { return items_.data() + size_; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return items_.data() + size_; }

 private:
  int size_ = 0;
  std::array<Item, Capacity> items_;
};

}  // namespace playout
