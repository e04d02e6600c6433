// The rules of GOPS. docs/gops.md states them in words.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "core/field_set.hpp"
#include "core/game.hpp"
#include "games/gops/rules/state.hpp"

namespace playout::gops {

inline constexpr int kPrizeDeck = 0;  // the one purpose of chance
inline constexpr int kNobody = -1;

constexpr Action bid_of(int card) { return card - 1; }
constexpr int card_of(Action bid) { return bid + 1; }

class Game {
 public:
  using State = gops::State;
  using View = gops::View;
  using ActionInfo = gops::ActionInfo;

  static constexpr std::string_view kName = "gops";
  static constexpr std::string_view kSummary = "GOPS (Goofspiel): secret bids for prize cards";
  static constexpr int kRulesVersion = 1;
  static constexpr bool kStopsBeforeLuck = true;
  static constexpr bool kOftenSimultaneous = true;

  static Options options();
  explicit Game(const Reader& options);
  const Settings& settings() const { return settings_; }
  // Spelt so that the compiler knows the bounds, and unrolls the loops over seats.
  int players() const { return settings_.players == 2 ? 2 : kMaxPlayers; }
  // A sample leaves out the pending bids of others, and so has nothing to guess.
  static constexpr bool has_secrets() { return false; }

  State start(ChanceSource auto& chance) const {
    State state;
    begin_deal(state, chance);
    return state;
  }

  static Seats to_act(const State& state) { return state.to_bid; }

  static void legal(const State& state, int seat, ActionList& actions) {
    actions.push_members(state.hands[seat] & 0xff, 0);
    actions.push_members(state.hands[seat] >> 8, 8);
  }

  static bool is_legal(const State& state, int seat, Action bid) {
    return has(state.hands[seat], bid);
  }

  void mark_legal(const State& state, int seat, std::uint8_t* mask) const {
    write_flags(state.hands[seat], settings_.cards, mask);
  }

  Action random_action(const State& state, int seat, Rng& rng) const {
    return nth_of_16(state.hands[seat], static_cast<int>(rng.below(rounds_left(state))));
  }

  void apply(State& state, int seat, Action bid, ChanceSource auto& chance) const {
    state.bids[seat] = card_of(bid);
    state.to_bid &= ~bit(seat);
    if (state.to_bid != 0) return;
    players() == 2 ? show_bids<2>(state, {state.bids[0], state.bids[1]})
                   : show_bids<3>(state, {state.bids[0], state.bids[1], state.bids[2]});
    if (rounds_left(state) > 0) {
      turn_prize(state, chance);
    } else {
      end_deal(state, chance);
    }
  }

  Outcome outcome(const State& state) const {
    Outcome outcome;
    std::ranges::copy(state.scores, outcome.scores.begin());
    outcome.rank_by(state.scores, players());
    outcome.length = length(state);
    return outcome;
  }

  int length(const State& state) const { return (state.deal * settings_.cards) + state.round; }

  // Only the other seats' pending bids are hidden.
  template <class Wanted = EveryField>
  void observe(const State& state, int seat, View& view, const Wanted& wanted = {}) const {
    view.prize = state.prize;
    view.pot = state.pot;
    view.round = state.round;
    view.deal = state.deal;
    view.bid = state.bids[seat];
    if (!wanted.has_arrays()) return;
    view.past_prizes = state.past_prizes;
    write_flags(state.prizes_left, view.prizes_left);
    players() == 2 ? observe_seats<2>(state, seat, view) : observe_seats<3>(state, seat, view);
  }

  // io/view_fields.cpp and io/view.hot.cpp
  static Fields view_fields();
  bool adds_up(const View& view) const;
  State sample(const View& view, Rng& rng) const;

  // io/text.cpp
  int action_count() const { return settings_.cards; }
  static Fields action_fields();
  static ActionInfo action_info(Action bid);
  static std::string action_name(Action bid);
  std::string render(const State& state, int viewer) const;

  // io/position.cpp
  Value::Map write(const State& state) const;
  State read(const Reader& position, Chance& chance) const;

  int rounds_left(const State& state) const { return settings_.cards - state.round; }

  // The seat with the highest number, unless that is shared. Absent seats hold 0.
  template <class Number>
  static int sole_best(const ByPlayer<Number>& numbers) {
    const auto [first, second, third] = numbers;
    return kNobody + (first > std::max(second, third)) + (2 * (second > std::max(first, third))) +
           (3 * (third > std::max(first, second)));
  }

  template <class Number>
  int round_winner(const ByPlayer<Number>& bids) const {
    if (players() == 2) return kNobody + (bids[0] != bids[1]) + (bids[0] < bids[1]);
    if (settings_.winner == Winner::kHighestUnique) {
      // Two equal bids cancel, and leave the third.
      if (bids[0] == bids[1]) return bids[1] == bids[2] ? kNobody : 2;
      if (bids[0] == bids[2]) return 1;
      if (bids[1] == bids[2]) return 0;
    }
    return sole_best(bids);
  }

  bool another_deal_follows(const State& state) const {
    const int played = state.deal + 1;
    if (played < settings_.deals) return true;
    return played < settings_.deals + settings_.extra_deals && sole_best(state.scores) == kNobody;
  }

  void turn_prize(State& state, ChanceSource auto& chance) const {
    if (is_withheld(chance)) {
      state.prize = 0;
      state.to_bid = first_bits(players());
      return;
    }
    const int left = rounds_left(state);
    int rank = settings_.prizes == Prizes::kDescending ? left - 1 : 0;
    if (settings_.prizes == Prizes::kShuffled) rank = chance.below(kPrizeDeck, left);
    show_prize(state, nth_of_16(state.prizes_left, rank));
  }

  void show_prize(State& state, int index) const {
    state.prizes_left &= ~bit(index);
    state.prize = index + 1;
    state.pot += state.prize;
    state.to_bid = first_bits(players());
  }

  // It reads all that it needs first, because each store of a byte makes the compiler read anew.
  template <int Players>
  void show_bids(State& state, const ByPlayer<int>& bids) const {
    const int winner = Players == 2 ? kNobody : round_winner(bids);
    const auto wins = [&](int seat) {
      return Players == 2 ? bids[seat] > bids[1 - seat] : seat == winner;
    };
    const int pot = state.pot;
    int left = pot;
    const int round = state.round;
    const bool points_count = settings_.series == Series::kPoints;
    const bool is_carried = settings_.ties == Ties::kCarry;
    for (int seat = 0; seat < Players; ++seat) {
      const int won = pot * wins(seat);
      left -= won;
      state.deal_scores[seat] += won;
      state.scores[seat] += won * points_count;
      state.hands[seat] ^= bit(bid_of(bids[seat]));
      state.past_bids[seat][round] = bids[seat];
    }
    state.pot = left * is_carried;
    state.past_prizes[round] = state.prize;
    state.round = round + 1;
    state.bids = {};
  }

  void end_deal(State& state, ChanceSource auto& chance) const {
    state.prize = state.pot = 0;  // a pot left by a last tie goes to nobody
    if (const int winner = sole_best(state.deal_scores); winner != kNobody) {
      ++state.deals_won[winner];
      if (settings_.series == Series::kWins) ++state.scores[winner];
    }
    if (!another_deal_follows(state)) return;
    ++state.deal;
    begin_deal(state, chance);
  }

 private:
  void begin_deal(State& state, ChanceSource auto& chance) const {
    state.prizes_left = first_bits(settings_.cards);
    for (int seat = 0; seat < players(); ++seat) state.hands[seat] = state.prizes_left;
    state.round = 0;
    state.deal_scores = {};
    state.past_prizes = {};
    state.past_bids = {};
    turn_prize(state, chance);
  }

  template <int Players>
  static void observe_seats(const State& state, int seat, View& view) {
#pragma GCC unroll 3
    for (int place = 0; place < Players; ++place) {
      const int owner = Players == 2 ? (seat ^ place) & 1 : seat_after(seat, place, Players);
      view.scores[place] = state.scores[owner];
      view.deal_scores[place] = state.deal_scores[owner];
      view.deals_won[place] = state.deals_won[owner];
      view.past_bids[place] = state.past_bids[owner];
      write_flags(state.hands[owner], view.hands[place]);
    }
  }

  Settings settings_;
};

}  // namespace playout::gops
