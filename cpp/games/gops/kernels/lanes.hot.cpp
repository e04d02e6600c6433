// Plays one deal, or its rest, between `random` and `match` bots in every byte lane of a vector at
// once. Neither bot looks at the score, so each hand's order can be drawn before the rounds are
// settled.
#include <bit>
#include <utility>

#include "core/lanes.hpp"
#include "games/gops/kernels/kernels.hpp"

namespace playout::gops {
namespace {

using lanes::Bytes;
using Order = ByCard<Bytes>;  // by round: the card's value less one

// Draws each round's card from those left, as the scalar rules do.
template <int CardCount>
void shuffle(const lanes::Keys& keys, std::uint64_t first_draw, std::uint64_t step, Bytes* order) {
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

// The prizes or a hand, for the rounds to come.
struct Deck {
  Cards unplayed = 0;
  int first = 0;  // a card that is turned or bid already, or 0

  void draw(const lanes::Keys& keys, std::uint64_t first_draw, std::uint64_t step,
            Order& order) const {
    if (first != 0) order[0] = lanes::all(first - 1);
    if (unplayed == 0) return;
    const std::span<Bytes> drawn(&order[first != 0], count_of(unplayed));
    kShuffles[drawn.size() - 1](keys, first_draw, step, drawn.data());
    for (const int gone : Members(first_bits(std::bit_width(unplayed)) & ~unplayed)) {
      for (Bytes& card : drawn) card -= card > lanes::all(gone - 1);
    }
  }

  Order sorted(bool ascending) const {
    Order order{};
    if (first != 0) order[0] = lanes::all(first - 1);
    const int count = count_of(unplayed);
    for (int rank = 0; rank < count; ++rank) {
      order[(first != 0) + rank] =
          lanes::all(nth_of_16(unplayed, ascending ? rank : count - 1 - rank));
    }
    return order;
  }
};

// Where all the games begin.
struct Outset {
  int rounds;
  int carried = 0;  // the pot without the first prize
  Deck prizes;
  ByPlayer<Deck> hands;
  ByPlayer<std::int16_t> scores{};

  explicit Outset(int cards) : rounds(cards), prizes{static_cast<Cards>(first_bits(cards))} {
    hands.fill(prizes);
  }

  Outset(const Game& game, const State& state)
      : rounds(game.rounds_left(state)),
        carried(state.pot - state.prize),
        prizes{state.prizes_left, state.prize},
        scores(state.scores) {
    for (int seat = 0; seat < game.players(); ++seat) {
      hands[seat] = {state.hands[seat], state.bids[seat]};
      if (state.bids[seat] != 0) hands[seat].unplayed ^= bit(bid_of(state.bids[seat]));
    }
  }

  // Whether `match` will find the card for each prize in this hand.
  bool matches(int seat) const {
    const Deck& hand = hands[seat];
    if (hand.first != 0 || prizes.first == 0)
      return hand.first == prizes.first && hand.unplayed == prizes.unplayed;
    return hand.unplayed == (prizes.unplayed | bit(bid_of(prizes.first)));
  }
};

// All ones in the lanes where this seat's bid takes the pot.
template <int Players>
Bytes wins(const Settings& settings, Bytes own, Bytes next, Bytes other) {
  if constexpr (Players == 2) return own > next;
  const Bytes highest = (own > next) & (own > other);
  if (settings.winner == Winner::kHighest) return highest;
  return highest | ((next == other) & (own != next));
}

template <int Players>
std::array<Bytes, Players> settle(const Settings& settings, const Outset& outset,
                                  const Order& prizes,
                                  const std::array<const Order*, Players>& bids) {
  const Bytes carried = lanes::all(settings.ties == Ties::kCarry ? -1 : 0);
  std::array<Bytes, Players> points{};
  for (int seat = 0; seat < Players; ++seat) points[seat] = lanes::all(outset.scores[seat]);
  Bytes pot = lanes::all(outset.carried);
  for (int round = 0; round < outset.rounds; ++round) {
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
void play(const Settings& settings, const Outset& outset, std::span<const PolicyId> policies,
          const Deals& deals, std::uint32_t rotation, Columns& columns) {
  Order prizes = outset.prizes.sorted(settings.prizes == Prizes::kAscending);
  std::array<Order, Players> hands{};
  std::array<const Order*, Players> bids{};
  for (int seat = 0; seat < Players; ++seat) {
    bids[seat] = policies[seat] == kMatchPolicy ? &prizes : &hands[seat];
  }
  // The last vector may run past `deals.count`, into rows that nobody reads.
  static_assert(Columns::kRows % lanes::kCount == 0);
  for (int row = 0; row < deals.count; row += lanes::kCount) {
    const lanes::Keys keys(deals.part(row, lanes::kCount));
    if (settings.prizes == Prizes::kShuffled) {
      outset.prizes.draw(keys, chance_origin(kPrizeDeck) + kDrawStep, kDrawStep, prizes);
    }
    for (int seat = 0; seat < Players; ++seat) {
      if (bids[seat] == &prizes) continue;
      outset.hands[seat].draw(keys, seat_origin(rotation, seat) + kDrawStep, kDecisionStep,
                              hands[seat]);
    }
    write_outcomes<Players>(settings, settle<Players>(settings, outset, prizes, bids), row,
                            columns);
  }
}

}  // namespace

bool Kernels::play_lanes(const Game& game, std::span<const PolicyId> policies, const Deals& deals,
                         std::uint32_t rotation, const State* from, Columns& columns) {
  const Settings& settings = game.settings();
  const bool one_deal = settings.deals + settings.extra_deals == 1;
  if (!one_deal || settings.series != Series::kPoints) return false;
  const Outset outset = from != nullptr ? Outset(game, *from) : Outset(settings.cards);
  for (int seat = 0; seat < game.players(); ++seat) {
    const bool is_match = policies[seat] == kMatchPolicy && outset.matches(seat);
    if (!is_match && policies[seat] != kUniformPolicy) return false;
  }
  (game.players() == 2 ? play<2> : play<3>)(settings, outset, policies, deals, rotation, columns);
  return true;
}

}  // namespace playout::gops
