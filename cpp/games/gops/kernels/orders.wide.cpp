#include "games/gops/kernels/orders.hpp"

namespace playout::gops::orders {
namespace {

template <int CardCount>
void shuffle_of(const lanes::Keys& keys, Draws draws, Bytes* order) {
  // Two loops with short chains of dependent steps run faster than one with long chains.
  ByCard<lanes::Keys::Bits> bits;
  for (int round = 0; round < CardCount - 1; ++round) bits[round] = keys.bits(draws.take());
#pragma GCC unroll 13
  for (int round = 0; round < CardCount - 1; ++round) {
    order[round] = lanes::Keys::below(bits[round], CardCount - round);
  }
  order[CardCount - 1] = Bytes{};
  // From ranks among the cards left to cards: putting one back lifts every later one above it.
#pragma GCC unroll 13
  for (int round = CardCount - 2; round >= 0; --round) {
    const Bytes below = order[round] - 1;
#pragma GCC unroll 13
    for (int later = round + 1; later < CardCount; ++later) {
      lanes::count_greater(order[later], order[later], below);
    }
  }
}

// With the count known, the decoding is unrolled and stays in registers.
constexpr auto kShuffles = []<int... Index>(std::integer_sequence<int, Index...>) {
  return std::array{&shuffle_of<Index + 1>...};
}(std::make_integer_sequence<int, kMaxCards>());

}  // namespace

void shuffle(const lanes::Keys& keys, Draws draws, std::span<Bytes> order) {
  kShuffles[order.size() - 1](keys, draws, order.data());
}

}  // namespace playout::gops::orders
