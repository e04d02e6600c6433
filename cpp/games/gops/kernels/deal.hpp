// One deal, or its rest, in every byte lane of a vector at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "games/gops/kernels/kernels.hpp"
#include "games/gops/kernels/orders.hpp"

namespace playout::gops::orders {

// Where all the games begin.
struct Outset {
  int rounds;
  int carried = 0;  // the pot without the first prize
  Deck prizes;
  ByPlayer<Deck> hands;
  ByPlayer<std::uint8_t> points{};

  explicit Outset(int cards) : rounds(cards), prizes{static_cast<Cards>(first_bits(cards))} {
    hands.fill(prizes);
  }

  Outset(const Game& game, const State& state)
      : rounds(game.rounds_left(state)),
        carried(state.pot - state.prize),
        prizes{state.prizes_left, state.prize},
        points(state.deal_scores) {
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

// Where a deal's draws lie. All lanes have the same positions, and differ in their keys.
template <int Players>
class Streams {
 public:
  static Streams by_seat(std::uint32_t rotation) {
    Streams streams(false);
    for (int seat = 0; seat < Players; ++seat) {
      streams.next_[seat] = seat_origin(rotation, seat) + kDrawStep;
    }
    return streams;
  }

  static Streams shared(std::uint64_t origin) {
    Streams streams(true);
    streams.next_[0] = origin + kDrawStep;
    return streams;
  }

  Draws of_prizes() const { return Draws::evenly(next_prize_, kDrawStep); }

  Draws of_seat(const Outset& outset, int seat) const {
    if (!is_shared_) return Draws::evenly(next_[seat], kDecisionStep);
    // The seats draw in turn, but in the first round only those that have not bid.
    Seats to_bid = 0;
    for (int other = 0; other < Players; ++other)
      to_bid |= (outset.hands[other].first == 0) << other;
    const std::uint64_t second = next_[0] + ((count_of(to_bid) + seat) * kDrawStep);
    if (!has(to_bid, seat)) return Draws::evenly(second, Players * kDrawStep);
    return {next_[0] + (count_of(to_bid & first_bits(seat)) * kDrawStep), second,
            Players * kDrawStep};
  }

  void pass(const Outset& outset) {
    next_prize_ += count_of(outset.prizes.unplayed) * kDrawStep;
    for (int seat = 0; seat < Players; ++seat) {
      next_[is_shared_ ? 0 : seat] +=
          count_of(outset.hands[seat].unplayed) * (is_shared_ ? kDrawStep : kDecisionStep);
    }
  }

 private:
  explicit Streams(bool is_shared) : is_shared_(is_shared) {}

  bool is_shared_;
  std::uint64_t next_prize_ = chance_origin(kPrizeDeck) + kDrawStep;
  std::array<std::uint64_t, Players> next_{};
};

template <int Players>
class Deal {
 public:
  using Points = std::array<Bytes, Players>;

  Deal(const Settings& settings, const Outset& outset, std::span<const PolicyId> policies)
      : settings_(settings), outset_(outset), policies_(policies) {
    outset.prizes.sort(settings.prizes == Prizes::kAscending, prizes_);
    for (int seat = 0; seat < Players; ++seat) {
      const bool follows_prizes = policies[seat] == kMatchPolicy && outset.matches(seat);
      bids_[seat] = follows_prizes ? &prizes_ : &hands_[seat];
      if (!follows_prizes && policies[seat] != kUniformPolicy) choosers_ |= bit(seat);
    }
  }
  Deal(const Deal&) = delete;
  Deal& operator=(const Deal&) = delete;

  // Moves the streams on to the next deal.
  Points play(const lanes::Keys& keys, Streams<Players>& streams) {
    if (settings_.prizes == Prizes::kShuffled)
      outset_.prizes.draw(keys, streams.of_prizes(), prizes_);
    for (int seat = 0; seat < Players; ++seat) {
      const Deck& hand = outset_.hands[seat];
      if (has(choosers_, seat)) hand.sort(true, hands_[seat]);
      if (policies_[seat] == kUniformPolicy)
        hand.draw(keys, streams.of_seat(outset_, seat), hands_[seat]);
    }
    streams.pass(outset_);
    return choosers_ == 0 ? settle<false>() : settle<true>();
  }

  // Of the deal that was just played, by round.
  const Order& prizes() const { return prizes_; }
  const Order& bids(int seat) const { return *bids_[seat]; }

 private:
  template <bool HasChoosers>
  Points settle() {
    const Bytes carried = lanes::all(settings_.ties == Ties::kCarry ? -1 : 0);
    Points points{};
    for (int seat = 0; seat < Players; ++seat) points[seat] = lanes::all(outset_.points[seat]);
    Bytes pot = lanes::all(outset_.carried);
    for (int round = 0; round < outset_.rounds; ++round) {
      pot += prizes_[round] + 1;
      if constexpr (HasChoosers) {
        for (const int seat : Members(choosers_)) choose(seat, round, pot);
      }
      Bytes taken{};
#pragma GCC unroll 3
      for (int seat = 0; seat < Players; ++seat) {
        const auto bid = [&](int steps) { return (*bids_[(seat + steps) % Players])[round]; };
        const Bytes won = wins(bid(0), bid(1), bid(2));
        points[seat] += pot & won;
        taken |= won;
      }
      pot &= carried & ~taken;
    }
    return points;
  }

  void choose(int seat, int round, Bytes pot) {
    if (round == 0 && outset_.hands[seat].first != 0) return;
    const auto rest = [&](Order& order) { return Rest(&order[round], outset_.rounds - round); };
    if (policies_[seat] == kMatchPolicy) return bid_nearest(rest(hands_[seat]), prizes_[round]);
    std::array<Rest, Players - 1> rivals;
    for (int steps = 1; steps < Players; ++steps)
      rivals[steps - 1] = rest(*bids_[(seat + steps) % Players]);
    bid_greedily(rest(hands_[seat]), rivals, rest(prizes_), pot);
  }

  // All ones in the lanes where this seat's bid takes the pot.
  Bytes wins(Bytes own, Bytes next, Bytes other) const {
    if constexpr (Players == 2) return own > next;
    const Bytes highest = (own > next) & (own > other);
    if (settings_.winner == Winner::kHighest) return highest;
    return highest | ((next == other) & (own != next));
  }

  Order prizes_;
  std::array<Order, Players> hands_;
  std::array<Order*, Players> bids_{};
  Settings settings_;
  Outset outset_;
  std::span<const PolicyId> policies_;
  Seats choosers_ = 0;  // those whose bids depend on the play
};

}  // namespace playout::gops::orders
