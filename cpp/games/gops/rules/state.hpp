// The settings of GOPS, its state, and what one seat sees of it.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>

#include "core/containers.hpp"

namespace playout::gops {

inline constexpr int kMaxCards = 13;
inline constexpr int kMaxPlayers = 3;
inline constexpr int kMaxDeals = 100;

enum class Ties { kCarry, kDiscard };
enum class Prizes { kShuffled, kAscending, kDescending };
enum class Winner { kHighest, kHighestUnique };
enum class Series { kPoints, kWins };

struct Settings {
  int cards = kMaxCards;
  int players = 2;
  Ties ties = Ties::kCarry;
  Prizes prizes = Prizes::kShuffled;
  Winner winner = Winner::kHighest;
  int deals = 1;
  Series series = Series::kPoints;
  int extra_deals = 0;
};

using Cards = std::uint16_t;  // bit 0 is the ace

template <class Item>
using ByPlayer = std::array<Item, kMaxPlayers>;
template <class Item>
using ByCard = std::array<Item, kMaxCards>;

// A card is stored as its value, and 0 means none.
struct State {
  ByPlayer<Cards> hands{};  // a pending bid stays in the hand until all are shown
  Cards prizes_left = 0;
  ByPlayer<std::int16_t> scores{};
  ByPlayer<std::uint8_t> bids{};
  ByPlayer<std::uint8_t> deal_scores{};
  ByPlayer<std::uint8_t> deals_won{};
  std::uint8_t to_bid = 0;
  std::uint8_t prize = 0;
  std::uint8_t pot = 0;
  std::uint8_t round = 0;
  std::uint8_t deal = 0;
  ByCard<std::int32_t> past_prizes{};  // as wide as in a view, which copies them at each move
  ByPlayer<ByCard<std::int32_t>> past_bids{};
};

struct View {
  std::int32_t seat;
  std::int32_t players;
  std::int32_t prize;
  std::int32_t pot;
  std::int32_t round;
  std::int32_t deal;
  std::int32_t bid;
  ByPlayer<std::int32_t> scores;
  ByPlayer<std::int32_t> deal_scores;
  ByPlayer<std::int32_t> deals_won;
  ByCard<std::int32_t> past_prizes;
  ByPlayer<ByCard<std::int32_t>> past_bids;
  ByPlayer<ByCard<std::uint8_t>> hands;
  ByCard<std::uint8_t> prizes_left;
};

// A byte for each of the lowest `count` cards: the first eight and the last eight, which overlap.
inline void write_flags(Cards cards, int count, std::uint8_t* flags) {
  assert(cards >> count == 0);
  if (count < 8) {
    std::memcpy(flags, &kOnesOf[cards], count);
    return;
  }
  std::memcpy(flags, &kOnesOf[cards & 0xff], 8);
  std::memcpy(flags + count - 8, &kOnesOf[cards >> (count - 8)], 8);
}

inline void write_flags(Cards cards, ByCard<std::uint8_t>& flags) {
  write_flags(cards, kMaxCards, flags.data());
}

// The inverse of `write_flags`.
inline Cards cards_of(const ByCard<std::uint8_t>& flags) {
  const auto eight_from = [&](int first) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, &flags[first], sizeof bytes);
    return set_of_ones(bytes) << first;
  };
  return eight_from(0) | eight_from(kMaxCards - 8);
}

struct ActionInfo {
  std::int32_t card;
};

}  // namespace playout::gops
