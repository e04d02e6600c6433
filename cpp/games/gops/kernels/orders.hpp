// The order in which cards come, for a game in every byte lane of a vector. A random order does not
// depend on the play, so it is drawn whole before the rounds are settled.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "core/lanes.hpp"
#include "games/gops/rules/state.hpp"

namespace playout::gops::orders {

using lanes::Bytes;
using Order = ByCard<Bytes>;  // by round: the card's value less one

// The positions of a deck's draws in their stream.
struct Draws {
  std::uint64_t first;
  std::uint64_t second;
  std::uint64_t step;  // from the second on

  static Draws evenly(std::uint64_t first, std::uint64_t step) {
    return {first, first + step, step};
  }
  std::uint64_t take() { return std::exchange(first, std::exchange(second, second + step)); }
};

// Draws each round's card from those left, as the scalar rules do.
void shuffle(const lanes::Keys& keys, Draws draws, std::span<Bytes> order);

// The prizes or a hand, for the rounds to come.
struct Deck {
  Cards unplayed = 0;
  int first = 0;  // a card that is turned or bid already, or 0

  void draw(const lanes::Keys& keys, Draws draws, Order& order) const {
    if (first != 0) order[0] = lanes::all(first - 1);
    if (unplayed == 0) return;
    const std::span<Bytes> drawn(&order[first != 0], count_of(unplayed));
    shuffle(keys, draws, drawn);
    for (const int gone : Members(first_bits(std::bit_width(unplayed)) & ~unplayed)) {
      for (Bytes& card : drawn) lanes::count_greater(card, card, lanes::all(gone - 1));
    }
  }

  void sort(bool ascending, Order& order) const {
    if (first != 0) order[0] = lanes::all(first - 1);
    int round = (first != 0) + (ascending ? 0 : count_of(unplayed) - 1);
    for (const int card : Members(unplayed)) {
      order[round] = lanes::all(card);
      round += ascending ? 1 : -1;
    }
  }
};

// The cards that are left, this round's included.
using Rest = std::span<Bytes>;

// Brings to the front of an ascending hand the first card that is not passed over, or else the
// last.
void bring_forward(Rest hand, auto is_passed_over) {
  Bytes chosen = hand.back();
  for (auto place = std::ssize(hand) - 2; place >= 0; --place) {
    const Bytes is_passed = is_passed_over(hand[place], hand[place + 1]);
    chosen = is_passed < 0 ? chosen : hand[place];
    hand[place + 1] = is_passed < 0 ? hand[place] : hand[place + 1];
  }
  hand.front() = chosen;
}

// These two repeat bots/match.hpp and bots/greedy.hpp, and a test holds them to it.
inline void bid_nearest(Rest hand, Bytes prize) {
  bring_forward(hand, [&](Bytes card, Bytes next) { return card + next < prize + prize; });
}

inline void bid_greedily(Rest hand, std::span<const Rest> rivals, Rest prizes, Bytes pot) {
  Bytes smaller_prizes{};
  for (const Bytes prize : prizes.subspan(1)) lanes::count_greater(smaller_prizes, pot - 1, prize);
  Bytes bid = hand.front();
  for (const Bytes card : hand.subspan(1)) {
    bid = smaller_prizes > 0 ? card : bid;
    smaller_prizes -= 1;
  }
  Bytes matched = lanes::all(-1);
  for (const Rest rival : rivals) {
    for (const Bytes card : rival) {
      const Bytes in_reach = card | (card > bid);
      matched = in_reach > matched ? in_reach : matched;
    }
  }
  const Bytes least = matched - (matched != bid);
  bring_forward(hand, [&](Bytes card, Bytes /*next*/) { return card < least; });
}

}  // namespace playout::gops::orders
