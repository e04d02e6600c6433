// Pig: roll on to add to the turn's total, or hold to bank it. A 1 loses the total and the turn.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/game.hpp"

namespace playout::pig {

inline constexpr int kMaxPlayers = 4;
inline constexpr int kMaxTarget = 200;
inline constexpr int kDie = 0;  // the one purpose of chance
inline constexpr Action kRoll = 0;
inline constexpr Action kHold = 1;
inline constexpr std::array<std::string_view, 2> kActionNames{"roll", "hold"};

class Game {
 public:
  struct State {
    std::array<std::int32_t, kMaxPlayers> scores{};
    std::int32_t at_stake = 0;
    std::int32_t roller = 0;
    std::int32_t turn = 1;
  };

  // Nothing is hidden, so the view is the state as seen from one seat.
  struct View {
    std::int32_t seat, players, at_stake, roller, turn;
    std::array<std::int32_t, kMaxPlayers> scores;
  };

  struct ActionInfo {
    std::int32_t kind;
  };

  static constexpr std::string_view kName = "pig";
  static constexpr std::string_view kSummary = "Pig: push your luck with one die";
  static constexpr int kRulesVersion = 1;

  static Options options() {
    return {integer_option("players", 2, 2, kMaxPlayers, "seats at the table"),
            integer_option("target", 100, 10, kMaxTarget, "the score that wins")};
  }

  explicit Game(const Reader& options)
      : players_(options["players"].integer(2, kMaxPlayers)),
        target_(options["target"].integer(10, kMaxTarget)) {}

  int players() const { return players_; }

  // The rules.

  static State start(ChanceSource auto& /*chance*/) { return {}; }

  Seats to_act(const State& state) const {
    return state.scores[state.roller] >= target_ ? 0 : bit(state.roller);
  }

  static void legal(const State& state, int /*seat*/, ActionList& actions) {
    actions.push_back(kRoll);
    if (state.at_stake > 0) actions.push_back(kHold);
  }

  void apply(State& state, int seat, Action action, ChanceSource auto& chance) const {
    if (action == kRoll) {
      const int die = 1 + chance.below(kDie, 6);
      state.at_stake = die == 1 ? 0 : state.at_stake + die;
      if (die != 1 && state.scores[seat] + state.at_stake < target_) return;
    }
    state.scores[seat] += state.at_stake;
    state.at_stake = 0;
    if (state.scores[seat] >= target_) return;
    state.roller = seat_after(seat, 1, players_);
    ++state.turn;
  }

  Outcome outcome(const State& state) const {
    Outcome outcome;
    for (int seat = 0; seat < players_; ++seat) outcome.scores[seat] = state.scores[seat];
    outcome.rank_by(state.scores, players_);
    outcome.length = state.turn;
    return outcome;
  }

  // What a seat knows.

  static Fields view_fields() {
    return {field("seat", &View::seat, one_hot(0, kMaxPlayers - 1)),
            field("players", &View::players, scaled(kMaxPlayers)),
            field("at_stake", &View::at_stake, squashed(20)),
            field("roller", &View::roller, one_hot(0, kMaxPlayers - 1)),
            field("turn", &View::turn, squashed(20)),
            field_by_player("scores", &View::scores, squashed(50))};
  }

  void observe(const State& state, int seat, View& view) const {
    view.at_stake = state.at_stake;
    view.roller = (state.roller - seat + players_) % players_;
    view.turn = state.turn;
    for (int place = 0; place < players_; ++place) {
      view.scores[place] = state.scores[seat_after(seat, place, players_)];
    }
  }

  // Users can hand in rows of their own. The other fields are safe anywhere in their ranges.
  bool can_sample(const View& view) const { return view.roller >= 0 && view.roller < players_; }

  State sample(const View& view, Rng& /*rng*/) const {
    State state{{}, view.at_stake, seat_after(view.seat, view.roller, players_), view.turn};
    for (int place = 0; place < players_; ++place) {
      state.scores[seat_after(view.seat, place, players_)] = view.scores[place];
    }
    return state;
  }

  // For people.

  static int action_count() { return kActionNames.size(); }
  static Fields action_fields() {
    return {field("kind", &ActionInfo::kind, labelled(kActionNames))};
  }
  static ActionInfo action_info(Action action) { return {action}; }
  static std::string action_name(Action action) { return std::string(kActionNames[action]); }

  std::string render(const State& state, int /*viewer*/) const {
    std::string text = "Pig, turn " + std::to_string(state.turn);
    for (int seat = 0; seat < players_; ++seat) {
      text += "\nseat " + std::to_string(seat) + ": " + std::to_string(state.scores[seat]);
      if (seat == state.roller) text += ", and " + std::to_string(state.at_stake) + " at stake";
    }
    return text;
  }

  Value::Map write(const State& state) const {
    return {{"scores", list_of(state.scores, players_)},
            {"at_stake", state.at_stake},
            {"roller", state.roller},
            {"turn", state.turn}};
  }

  State read(const Reader& position, Chance& /*chance*/) const {
    position.allow_keys({"scores", "at_stake", "roller", "turn"});
    State state;
    state.roller = position["roller"].integer(0, players_ - 1, 0);
    state.turn = position["turn"].integer(1, 1'000'000, 1);
    const auto scores = position["scores"].items(players_, players_);
    for (int seat = 0; seat < players_; ++seat) {
      const int most = seat == state.roller ? target_ + 5 : target_ - 1;
      state.scores[seat] = scores[seat].integer(0, most, 0);
    }
    const int room = std::max(0, target_ - 1 - state.scores[state.roller]);
    state.at_stake = position["at_stake"].integer(0, room, 0);
    return state;
  }

 private:
  int players_;
  int target_;
};

using Bots = BotList<>;

}  // namespace playout::pig
