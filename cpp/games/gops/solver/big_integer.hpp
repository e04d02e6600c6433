// Signed integers of 1,280 bits, with just what the exact simplex needs.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace playout::gops::solver {

// Two's complement, so a difference or a product is right whenever it fits.
class BigInteger {
 public:
  BigInteger() = default;
  explicit BigInteger(std::int64_t value) {
    limbs_.fill(value < 0 ? kAllOnes : 0);
    limbs_[0] = value;
  }

  bool is_negative() const { return limbs_.back() >> 63 != 0; }
  bool is_positive() const { return !is_negative() && *this != BigInteger(); }
  bool operator==(const BigInteger&) const = default;

  BigInteger operator-(const BigInteger& other) const {
    BigInteger difference;
    Wide borrow = 0;
    for (int i = 0; i < kLimbs; ++i) {
      const Wide limb = Wide{limbs_[i]} - other.limbs_[i] - borrow;
      difference.limbs_[i] = static_cast<std::uint64_t>(limb);
      borrow = limb >> 127;
    }
    return difference;
  }

  BigInteger operator*(const BigInteger& other) const {
    BigInteger product;
    for (int i = 0; i < kLimbs; ++i) {
      Wide carry = 0;
      for (int j = 0; i + j < kLimbs && limbs_[i] != 0; ++j) {
        carry += Wide{limbs_[i]} * other.limbs_[j] + product.limbs_[i + j];
        product.limbs_[i + j] = static_cast<std::uint64_t>(carry);
        carry >>= 64;
      }
    }
    return product;
  }

  BigInteger operator>>(int bits) const {
    const auto limb = [&](int i) {
      return i < kLimbs ? limbs_[i] : (is_negative() ? kAllOnes : 0);
    };
    BigInteger shifted;
    for (int i = 0; i < kLimbs; ++i) {
      const Wide pair = Wide{limb(i + bits / 64 + 1)} << 64 | limb(i + bits / 64);
      shifted.limbs_[i] = static_cast<std::uint64_t>(pair >> bits % 64);
    }
    return shifted;
  }

  // Of a number that is not zero.
  int trailing_zeros() const {
    int i = 0;
    while (limbs_[i] == 0) ++i;
    return 64 * i + std::countr_zero(limbs_[i]);
  }

  // Of an odd number: multiplying by it divides that number's multiples. Each step of Newton's
  // method doubles the bits that are right.
  BigInteger inverse() const {
    BigInteger inverse(1);
    for (int bits = 1; bits < 64 * kLimbs; bits *= 2) {
      inverse = inverse * (BigInteger(2) - *this * inverse);
    }
    return inverse;
  }

 private:
  __extension__ using Wide = unsigned __int128;
  static constexpr int kLimbs = 20;
  static constexpr std::uint64_t kAllOnes = ~std::uint64_t{0};

  std::array<std::uint64_t, kLimbs> limbs_{};
};

}  // namespace playout::gops::solver
