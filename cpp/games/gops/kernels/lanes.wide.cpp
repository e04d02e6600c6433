// Whole games between `random`, `match` and `greedy`, one in every byte lane of a vector.
#include <algorithm>

#include "games/gops/kernels/deal.hpp"

namespace playout::gops {
namespace {

using namespace orders;

template <int Players>
struct Places {
  std::array<Bytes, Players> ranks{};
  Bytes winners{};

  // `count_lead(ranks, one, other)` adds 1 in the lanes where seat `one` is ahead of `other`.
  explicit Places(auto count_lead) {
    for (int seat = 0; seat < Players; ++seat) {
      ranks[seat] = lanes::all(1);
      for (int steps = 1; steps < Players; ++steps)
        count_lead(ranks[seat], (seat + steps) % Players, seat);
      winners -= ranks[seat] == 1;
    }
  }

  static Places by(const std::array<Bytes, Players>& points) {
    return Places([&](Bytes& ranks, int one, int other) {
      lanes::count_greater(ranks, points[one], points[other]);
    });
  }

  void write(int row, Columns& columns) const {
    // A byte cannot hold kWholeWin, but it can hold sixths of a win.
    const Bytes sixths = ((winners == 1) & 6) | ((winners == 2) & 3) | ((winners == 3) & 2);
    for (int seat = 0; seat < Players; ++seat) {
      lanes::store(ranks[seat], &columns.ranks[seat][row]);
      lanes::store(sixths & (ranks[seat] == 1), &columns.shares[seat][row], kWholeWin / 6);
    }
    lanes::store((winners > 1) & 1, &columns.drawn[row]);
    lanes::store(Bytes{}, &columns.forfeited[row]);
  }
};

// The scores of a series, which a byte cannot hold.
template <int Players>
class Standings {
  using Shorts = std::array<std::int16_t, lanes::kCount>;
  using Plain = std::array<std::int8_t, lanes::kCount>;

 public:
  Standings(const Settings& settings, const State& state) : settings_(settings) {
    for (int seat = 0; seat < Players; ++seat) {
      const int counted = settings.series == Series::kPoints ? state.deal_scores[seat] : 0;
      scores_[seat].fill(state.scores[seat] - counted);
    }
    deals_.fill(state.deal);
  }

  // Counts a deal in the lanes of `is_playing`.
  void add(const std::array<Bytes, Players>& points, Bytes is_playing) {
    const auto in_deal = Places<Players>::by(points);
    for (int seat = 0; seat < Players; ++seat) {
      const Bytes has_won = (in_deal.ranks[seat] == 1) & (in_deal.winners == 1) & 1;
      add(scores_[seat],
          is_playing & (settings_.series == Series::kPoints ? points[seat] : has_won));
    }
    add(deals_, is_playing & 1);
  }

  Places<Players> places() const {
    return Places<Players>([&](Bytes& ranks, int one, int other) {
      Plain leads;
      for (int lane = 0; lane < lanes::kCount; ++lane)
        leads[lane] = scores_[one][lane] > scores_[other][lane];
      ranks += std::bit_cast<Bytes>(leads);
    });
  }

  void write(int row, Columns& columns) const {
    for (int seat = 0; seat < Players; ++seat)
      std::ranges::copy(scores_[seat], &columns.scores[seat][row]);
    const int cards = settings_.cards;
    std::ranges::transform(deals_, &columns.lengths[row], [&](int deals) { return deals * cards; });
    places().write(row, columns);
  }

 private:
  static void add(Shorts& sums, Bytes more) {
    const auto bytes = std::bit_cast<Plain>(more);
    for (int lane = 0; lane < lanes::kCount; ++lane) sums[lane] += bytes[lane];
  }

  const Settings& settings_;
  std::array<Shorts, Players> scores_;
  Shorts deals_;
};

bool is_one_deal(const Settings& settings) {
  return settings.deals + settings.extra_deals == 1 && settings.series == Series::kPoints;
}

template <int Players>
class Lanes {
 public:
  Lanes(const Game& game, std::span<const PolicyId> policies, const State* from)
      : game_(game),
        settings_(game.settings()),
        from_(from != nullptr ? *from : State()),
        opening_(settings_, from != nullptr ? Outset(game, *from) : Outset(settings_.cards),
                 policies),
        later_(settings_, Outset(settings_.cards), policies) {}

  // The last vector may run past `rows`, into rows that nobody reads.
  void play(int rows, auto keys_from, const Streams<Players>& streams, Columns& columns,
            const Endings<State>& endings = {}) {
    static_assert(Columns::kRows % lanes::kCount == 0);
    for (int row = 0; row < rows; row += lanes::kCount) {
      const lanes::Keys keys = keys_from(row);
      is_one_deal(settings_) ? play_deal(keys, streams, row, columns)
                             : play_series(keys, streams, row, columns);
      if (endings) show_endings(row, std::min(lanes::kCount, rows - row), columns, endings);
    }
  }

 private:
  [[gnu::flatten]] void play_deal(const lanes::Keys& keys, Streams<Players> streams, int row,
                                  Columns& columns) {
    const auto points = opening_.play(keys, streams);
    for (int seat = 0; seat < Players; ++seat)
      lanes::store(points[seat], &columns.scores[seat][row]);
    lanes::store(lanes::all(settings_.cards), &columns.lengths[row]);
    Places<Players>::by(points).write(row, columns);
  }

  // Some at a time, so that the stores of one are done before it is read.
  [[gnu::noinline]] void show_endings(int row, int count, const Columns& columns,
                                      const Endings<State>& endings) const {
    std::array<State, 8> states;
    for (int first = 0; first < count; first += states.size()) {
      for (int lane = first; State& state : states) {
        write_ending(lane, state);
        for (int seat = 0; seat < Players; ++seat)
          state.scores[seat] = state.deal_scores[seat] = columns.scores[seat][row + lane];
        NoLuck no_luck;
        game_.end_deal(state, no_luck);
        ++lane;
      }
      for (int lane = first; lane < std::min<int>(count, first + states.size()); ++lane)
        endings(row + lane, states[lane - first]);
    }
  }

  // All but the scores, after the last round.
  void write_ending(int lane, State& state) const {
    const auto write = [&, first = int{from_.round}, last = settings_.cards](
                           const Order& order, const ByCard<int>& earlier, ByCard<int>& cards) {
      cards = earlier;
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(order.data()) + lane;
#pragma GCC unroll 13
      for (int round = first; round < last; ++round, bytes += lanes::kCount)
        cards[round] = card_of(*bytes);
    };
    write(opening_.prizes(), from_.past_prizes, state.past_prizes);
    for (int seat = 0; seat < Players; ++seat)
      write(opening_.bids(seat), from_.past_bids[seat], state.past_bids[seat]);
    state.round = settings_.cards;
    state.deals_won = {};
  }

  void play_series(const lanes::Keys& keys, Streams<Players> streams, int row, Columns& columns) {
    Standings<Players> standings(settings_, from_);
    Bytes is_playing = lanes::all(-1);
    standings.add(opening_.play(keys, streams), is_playing);
    for (int deal = from_.deal + 1; deal < settings_.deals + settings_.extra_deals; ++deal) {
      if (deal >= settings_.deals) {
        is_playing = standings.places().winners > 1;
        if (lanes::not_zero(is_playing) == 0) break;
      }
      standings.add(later_.play(keys, streams), is_playing);
    }
    standings.write(row, columns);
  }

  const Game& game_;
  const Settings& settings_;
  State from_;
  Deal<Players> opening_;
  Deal<Players> later_;
};

void with_players(const Game& game, auto play) {
  game.players() == 2 ? play(std::integral_constant<int, 2>())
                      : play(std::integral_constant<int, 3>());
}

}  // namespace

template <int Number>
bool lanes_of_deals(OnPath<Number> /*path*/, const Game& game, std::span<const PolicyId> policies,
                    const Deals& deals, std::uint32_t rotation, const State* from, Columns& columns,
                    const Endings<State>& endings) {
  if (std::ranges::count(policies, kUnknownPolicy) > 0) return false;
  if (endings && !is_one_deal(game.settings())) return false;
  const auto keys_from = [&](int row) { return lanes::Keys(deals.part(row, lanes::kCount)); };
  with_players(game, [&](auto players) {
    Lanes<players>(game, policies, from)
        .play(deals.count, keys_from, Streams<players>::by_seat(rotation), columns, endings);
  });
  return true;
}

template <int Number>
void lanes_of_worlds(OnPath<Number> /*path*/, const Game& game, const View& view, Action bid,
                     const Worlds& worlds, Columns& columns) {
  // A sample draws nothing, and in it the other seats are still to bid.
  Rng unused;
  NoLuck no_luck;
  State state = game.sample(view, unused);
  game.apply(state, view.seat, bid, no_luck);
  constexpr ByPlayer<PolicyId> kPolicies{kUniformPolicy, kUniformPolicy, kUniformPolicy};
  const auto keys_from = [&](int row) { return lanes::Keys(&worlds.keys[row]); };
  with_players(game, [&](auto players) {
    Lanes<players>(game, kPolicies, &state)
        .play(worlds.count, keys_from, Streams<players>::shared(seat_origin(0, view.seat)),
              columns);
  });
}

template bool lanes_of_deals(ThisPath, const Game&, std::span<const PolicyId>, const Deals&,
                             std::uint32_t, const State*, Columns&, const Endings<State>&);
template void lanes_of_worlds(ThisPath, const Game&, const View&, Action, const Worlds&, Columns&);

}  // namespace playout::gops
