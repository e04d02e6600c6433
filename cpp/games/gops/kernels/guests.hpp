// Single deals with any bots. The games are played one by one, but what does not depend on the play
// is drawn beforehand in lanes: the prizes, and the bids of `random`.
#pragma once

#include <algorithm>
#include <array>

#include "games/gops/kernels/deal.hpp"

namespace playout::gops {
namespace orders {

template <int Players>
class Guests {
 public:
  Guests(const Game& game, std::span<const PolicyId> policies, std::uint32_t rotation)
      : game_(game), outset_(game.settings().cards), streams_(Streams<Players>::by_seat(rotation)) {
    outset_.prizes.sort(game.settings().prizes == Prizes::kAscending, prizes_);
    for (int seat = 0; seat < Players; ++seat) {
      is_random_[seat] = policies[seat] == kUniformPolicy;
      origins_[seat] = seat_origin(rotation, seat);
    }
  }

  int play(const Deals& deals, State& state, const auto& ask, Columns& columns) {
    NoLuck no_luck;
    const State start = game_.start(no_luck);
    for (int row = 0; row < deals.count; ++row) {
      const int lane = row % lanes::kCount;
      if (lane == 0) draw(lanes::Keys(deals.part(row, lanes::kCount)));
      state = start;
      if (!play_lane(lane, deal_key(deals.seed, deals[row]), state, ask)) return row;
      columns.set(row, game_.outcome(state), Players);
    }
    return deals.count;
  }

 private:
  [[gnu::noinline]] void draw(const lanes::Keys& keys) {
    if (game_.settings().prizes == Prizes::kShuffled) {
      outset_.prizes.draw(keys, streams_.of_prizes(), prizes_);
    }
    for (int seat = 0; seat < Players; ++seat) {
      if (!is_random_[seat]) continue;
      outset_.hands[seat].draw(keys, streams_.of_seat(outset_, seat), hands_[seat]);
    }
  }

  bool play_lane(int lane, std::uint64_t key, State& state, const auto& ask) const {
    for (int round = 0; round < outset_.rounds; ++round) {
      game_.show_prize(state, prizes_[round][lane]);
      ByPlayer<int> bids{};
#pragma GCC unroll 3
      for (int seat = 0; seat < Players; ++seat) {
        Rng rng(key, origins_[seat] + (round * kDecisionStep));
        const Action bid = is_random_[seat] ? hands_[seat][round][lane] : ask(seat, rng);
        if (bid == kNoAction) return false;
        bids[seat] = card_of(bid);
      }
      game_.show_bids<Players>(state, bids);
    }
    NoLuck no_luck;
    state.to_bid = 0;
    game_.end_deal(state, no_luck);
    return true;
  }

  Order prizes_;
  std::array<Order, Players> hands_;
  const Game& game_;
  Outset outset_;
  Streams<Players> streams_;
  std::array<bool, Players> is_random_{};
  std::array<std::uint64_t, Players> origins_{};
};

}  // namespace orders

int Kernels::play_with_guests(const Game& game, std::span<const PolicyId> policies,
                              const Deals& deals, std::uint32_t rotation, State& state,
                              const auto& ask, Columns& columns) {
  if (game.settings().deals + game.settings().extra_deals > 1) return 0;
  return game.players() == 2
             ? orders::Guests<2>(game, policies, rotation).play(deals, state, ask, columns)
             : orders::Guests<3>(game, policies, rotation).play(deals, state, ask, columns);
}

}  // namespace playout::gops
