// Single deals with any bots. What does not depend on the play is drawn beforehand in lanes: the
// prizes, and the bids of `random`. A few games take turns, since each move must wait for the last.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/interrupt.hpp"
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

  int play(const Deals& deals, const auto& ask, Columns& columns, const Endings<State>& endings) {
    NoLuck no_luck;
    const State start = game_.start(no_luck);
    for (int first = 0; first < deals.count; first += kAtOnce) {
      const int lane = first % lanes::kCount;
      const int count = std::min(kAtOnce, deals.count - first);
      checkpoint();
      if (lane == 0) draw(lanes::Keys(deals.part(first, lanes::kCount)));
      for (int game = 0; game < count; ++game) {
        games_[game].state = start;
        games_[game].key = deal_key(deals.seed, deals[first + game]);
      }
      if (!play_rounds(lane, count, ask)) return first;
      for (int game = 0; game < count; ++game) {
        State& state = games_[game].state;
        state.to_bid = 0;
        game_.end_deal(state, no_luck);
        columns.set(first + game, game_.outcome(state), Players);
        if (endings) endings(first + game, state);
      }
    }
    return deals.count;
  }

 private:
  static constexpr int kAtOnce = 16;
  static_assert(lanes::kCount % kAtOnce == 0);

  struct InPlay {
    State state;
    std::uint64_t key;
  };

  [[gnu::noinline]] void draw(const lanes::Keys& keys) {
    if (game_.settings().prizes == Prizes::kShuffled) {
      outset_.prizes.draw(keys, streams_.of_prizes(), prizes_);
    }
    for (int seat = 0; seat < Players; ++seat) {
      if (!is_random_[seat]) continue;
      outset_.hands[seat].draw(keys, streams_.of_seat(outset_, seat), hands_[seat]);
    }
  }

  bool play_rounds(int first_lane, int count, const auto& ask) {
    std::array<ByPlayer<int>, kAtOnce> bids{};
    const Game rules = game_;  // of which no store of a byte can change the settings
    for (int game = 0; game < count; ++game)
      rules.show_prize(games_[game].state, prizes_[0][first_lane + game]);
    for (int round = 0; round < outset_.rounds; ++round) {
#pragma GCC unroll 3
      for (int seat = 0; seat < Players; ++seat) {
        if (is_random_[seat]) {
          for (int game = 0; game < count; ++game)
            bids[game][seat] = card_of(hands_[seat][round][first_lane + game]);
          continue;
        }
        for (int game = 0; game < count; ++game) {
          Rng rng(games_[game].key, origins_[seat] + (round * kDecisionStep));
          const Action bid = ask(games_[game].state, seat, rng);
          if (bid == kNoAction) return false;
          bids[game][seat] = card_of(bid);
        }
      }
      const bool is_last = round + 1 == outset_.rounds;
      for (int game = 0; game < count; ++game) {
        rules.show_bids<Players>(games_[game].state, bids[game]);
        if (!is_last) rules.show_prize(games_[game].state, prizes_[round + 1][first_lane + game]);
      }
    }
    return true;
  }

  std::array<InPlay, kAtOnce> games_;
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
                              const Deals& deals, std::uint32_t rotation, const auto& ask,
                              Columns& columns, const Endings<State>& endings) {
  if (game.settings().deals + game.settings().extra_deals > 1) return 0;
  return game.players() == 2
             ? orders::Guests<2>(game, policies, rotation).play(deals, ask, columns, endings)
             : orders::Guests<3>(game, policies, rotation).play(deals, ask, columns, endings);
}

}  // namespace playout::gops
