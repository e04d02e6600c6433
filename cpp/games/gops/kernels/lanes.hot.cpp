// Plays one deal between `random` and `match` bots in every byte lane of a vector at once.
// Neither bot looks at the score, so each hand's order can be drawn before the rounds are settled.
#include <algorithm>
#include <utility>

#include "core/lanes.hpp"
#include "games/gops/kernels/kernels.hpp"

namespace playout::gops {
namespace {

using lanes::Bytes;
using Order = ByCard<Bytes>;  // by round: the card's value less one

// Draws each round's card from those left, as the scalar rules do.
template <int CardCount>
void shuffle(const lanes::Keys& keys, std::uint64_t first_draw, std::uint64_t step, Order& order) {
  // Two loops with short chains of dependent steps run faster than one with long chains.
  ByCard<lanes::Keys::Bits> bits;
  for (int round = 0; round < CardCount - 1; ++round) {
    bits[round] = keys.bits(first_draw + (round * step));
  }
  for (int round = 0; round < CardCount - 1; ++round) {
    order[round] = lanes::Keys::below(bits[round], CardCount - round);
  }
  order[CardCount - 1] = Bytes{};
  // From ranks among the cards left to cards: putting one back lifts every later one above it.
#pragma GCC unroll 13
  for (int round = CardCount - 2; round >= 0; --round) {
    const Bytes below = order[round] - 1;
#pragma GCC unroll 13
    for (int later = round + 1; later < CardCount; ++later) order[later] -= order[later] > below;
  }
}

// With the count known, the decoding is unrolled and stays in registers.
constexpr auto kShuffles = []<int... Index>(std::integer_sequence<int, Index...>) {
  return std::array{&shuffle<Index + 1>...};
}(std::make_integer_sequence<int, kMaxCards>());

// All ones in the lanes where this seat's bid takes the pot.
template <int Players>
Bytes wins(const Settings& settings, Bytes own, Bytes next, Bytes other) {
  if constexpr (Players == 2) return own > next;
  const Bytes highest = (own > next) & (own > other);
  if (settings.winner == Winner::kHighest) return highest;
  return highest | ((next == other) & (own != next));
}

template <int Players>
std::array<Bytes, Players> settle(const Settings& settings, const Order& prizes,
                                  const std::array<const Order*, Players>& bids) {
  const Bytes carried = lanes::all(settings.ties == Ties::kCarry ? -1 : 0);
  std::array<Bytes, Players> points{};
  Bytes pot{};
  for (int round = 0; round < settings.cards; ++round) {
    pot += prizes[round] + 1;
    Bytes taken{};
#pragma GCC unroll 3
    for (int seat = 0; seat < Players; ++seat) {
      const auto bid = [&](int steps) { return (*bids[(seat + steps) % Players])[round]; };
      const Bytes won = wins<Players>(settings, bid(0), bid(1), bid(2));
      points[seat] += pot & won;
      taken |= won;
    }
    pot &= carried & ~taken;
  }
  return points;
}

template <int Players>
void write_outcomes(const Settings& settings, const std::array<Bytes, Players>& points, int row,
                    Columns& columns) {
  std::array<Bytes, Players> ranks{};
  Bytes winners{};
  for (int seat = 0; seat < Players; ++seat) {
    ranks[seat] = lanes::all(1);
    for (const Bytes& other : points) ranks[seat] -= other > points[seat];
    winners -= ranks[seat] == 1;
  }
  // A byte cannot hold kWholeWin, but it can hold sixths of a win.
  const Bytes sixths = ((winners == 1) & 6) | ((winners == 2) & 3) | ((winners == 3) & 2);
  for (int seat = 0; seat < Players; ++seat) {
    lanes::store(points[seat], &columns.scores[seat][row]);
    lanes::store(ranks[seat], &columns.ranks[seat][row]);
    lanes::store(sixths & (ranks[seat] == 1), &columns.shares[seat][row], kWholeWin / 6);
  }
  lanes::store(lanes::all(settings.cards), &columns.lengths[row]);
  lanes::store((winners > 1) & 1, &columns.drawn[row]);
  lanes::store(Bytes{}, &columns.forfeited[row]);
}

template <int Players>
void play(const Settings& settings, std::span<const PolicyId> policies, const Deals& deals,
          std::uint32_t rotation, Columns& columns) {
  const auto shuffled = kShuffles[settings.cards - 1];
  Order prizes{};
  for (int round = 0; round < settings.cards; ++round) {
    const bool ascending = settings.prizes == Prizes::kAscending;
    prizes[round] = lanes::all(ascending ? round : settings.cards - 1 - round);
  }
  std::array<Order, Players> hands{};
  std::array<const Order*, Players> bids{};
  for (int seat = 0; seat < Players; ++seat) {
    bids[seat] = policies[seat] == kMatchPolicy ? &prizes : &hands[seat];
  }
  // The last vector may run past `deals.count`, into rows that nobody reads.
  static_assert(Columns::kRows % lanes::kCount == 0);
  for (int row = 0; row < deals.count; row += lanes::kCount) {
    const lanes::Keys keys(deals.seed, deals.first + row);
    if (settings.prizes == Prizes::kShuffled) {
      shuffled(keys, chance_origin(kPrizeDeck) + kDrawStep, kDrawStep, prizes);
    }
    for (int seat = 0; seat < Players; ++seat) {
      if (bids[seat] == &prizes) continue;
      shuffled(keys, seat_origin(rotation, seat) + kDrawStep, kDecisionStep, hands[seat]);
    }
    write_outcomes<Players>(settings, settle<Players>(settings, prizes, bids), row, columns);
  }
}

}  // namespace

bool Kernels::play_lanes(const Game& game, std::span<const PolicyId> policies, const Deals& deals,
                         std::uint32_t rotation, Columns& columns) {
  const Settings& settings = game.settings();
  const auto is_known = [](PolicyId one) { return one == kUniformPolicy || one == kMatchPolicy; };
  const bool one_deal = settings.deals + settings.extra_deals == 1;
  if (!one_deal || settings.series != Series::kPoints || !std::ranges::all_of(policies, is_known)) {
    return false;
  }
  (game.players() == 2 ? play<2> : play<3>)(settings, policies, deals, rotation, columns);
  return true;
}

}  // namespace playout::gops
