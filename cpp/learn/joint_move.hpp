// How a network judges the moves of seats that move at once: it values every joint move for every
// seat, and solves that small game, so that each seat mixes its moves.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "learn/appraiser.hpp"
#include "learn/normal_form.hpp"
#include "learn/shortlist.hpp"

namespace playout {

// The seats whose moves a network judges together. Three of a user's game would have thousands of
// joint moves, with no rule of thumb to cut them down, so there each seat judges its own.
template <Game G>
Seats joint_movers(const G& game, const typename G::State& state) {
  const Seats seats = game.to_act(state);
  return BuiltInGame<G> || game.players() == 2 ? seats : seats & -seats;
}

// The seats that are to act are its players, in their order.
template <Game G>
class JointMove {
  using State = typename G::State;

 public:
  JointMove(const G& game, const Heuristic<G>& heuristic, Appraiser<G>& appraiser)
      : game_(game), heuristic_(heuristic), appraiser_(appraiser) {}

  // Lists each seat's actions. `seat`, if it is to act, is offered only `legal`.
  void set_out(const State& state, Rng& rng, int seat = kEveryone, Actions legal = {}) {
    state_ = state;
    seats_ = game_.to_act(state);
    form_.players = count_of(seats_);
    for (int player = 0; const int one : Members(seats_)) {
      ActionList all;
      game_.legal(state, one, all);
      shortlist<G>(heuristic_, appraiser_, state, one, one == seat ? legal : Actions(all),
                   kMostChoices[form_.players], rng, actions_[player]);
      form_.choices[player] = actions_[player].size();
      ++player;
    }
    for (int player = 0; player < form_.players; ++player) worths_[player].assign(cells(), {});
  }

  int cells() const { return form_.cells(); }
  Seats seats() const { return seats_; }
  Actions actions(int seat) const { return actions_[player_of(seat)]; }

  State after(int cell, auto&& luck) const {
    State state = state_;
    for (int player = 0; const int seat : Members(seats_)) {
      game_.apply(state, seat, actions_[player][cell % form_.choices[player]], luck);
      cell /= form_.choices[player++];
    }
    return state;
  }

  void add_worth(int cell, int seat, Worth worth) {
    Worth& sum = worths_[player_of(seat)][cell];
    sum = sum + worth;
  }

  // Gives each cell the worth that the network sees in it.
  void appraise(Rng& rng) {
    if constexpr (StopsBeforeLuck<G>) {
      appraise_under(NoLuck(), 1);
    } else {
      const int worlds = has_luck() ? kWorlds : 1;
      for (int world = 0; world < worlds; ++world) {
        appraise_under(EvenLuck({rng.new_key()}, world, worlds), 1 / static_cast<float>(worlds));
      }
    }
  }

  // Once the cells have their worths.
  void solve(int iterations) {
    if (game_.players() == 2) make_zero_sum();
    for (int player = 0; player < form_.players; ++player) {
      form_.payoffs[player].resize(cells());
      std::ranges::transform(worths_[player], form_.payoffs[player].begin(),
                             [&](Worth worth) { return appraiser_.merit(worth); });
    }
    playout::solve(form_, iterations, mixtures_);
  }

  // Once it is solved.
  const std::vector<float>& mixture(int seat) const { return mixtures_[player_of(seat)]; }

  Action draw(int seat, Rng& rng) const {
    double rest = rng.random();
    Action drawn = kNoAction;
    for (int choice = 0; rest >= 0 && choice < std::ssize(mixture(seat)); ++choice) {
      if (mixture(seat)[choice] > 0) drawn = actions(seat)[choice];
      rest -= mixture(seat)[choice];
    }
    return drawn;
  }

  Worth expected(int seat) { return expected_under(mixtures_, player_of(seat)); }

  // If the seat alone makes one of its choices for certain.
  Worth expected(int seat, int choice) {
    Mixtures mixtures = mixtures_;
    std::vector<float>& own = mixtures[player_of(seat)];
    std::ranges::fill(own, 0);
    own[choice] = 1;
    return expected_under(mixtures, player_of(seat));
  }

 private:
  static constexpr int kWorlds = 6;
  // By the number of players: as many as make at most 4,096 cells.
  static constexpr std::array<int, kMaxSeats + 1> kMostChoices{0, 64, 64, 16, 8, 5, 4, 3, 2};

  int player_of(int seat) const { return count_of(seats_ & first_bits(seat)); }

  bool has_luck() const {
    EvenLuck probe({}, 0, 1);
    for (int cell = 0; cell < cells() && probe.first_outcomes() == 1; ++cell) after(cell, probe);
    return probe.first_outcomes() > 1;
  }

  // Seat by seat, so that more parts stay the same from one position to the next.
  template <ChanceSource Luck>
  void appraise_under(const Luck& luck, float weight) {
    for (const int seat : Members(seats_)) {
      for (int cell = 0; cell < cells(); ++cell) {
        add_worth(cell, seat, appraiser_(after(cell, Luck(luck)), seat) * weight);
      }
    }
  }

  void make_zero_sum() {
    for (int cell = 0; cell < cells(); ++cell) {
      worths_[0][cell] = worths_[0][cell].averaged_with(worths_[1][cell]);
      worths_[1][cell] = worths_[0][cell].to_rival();
    }
  }

  Worth expected_under(const Mixtures& mixtures, int player) {
    joint_chances(form_, mixtures, kEveryone, chances_);
    Worth sum;
    for (int cell = 0; const float chance : chances_)
      sum = sum + (worths_[player][cell++] * chance);
    return sum;
  }

  const G& game_;
  const Heuristic<G>& heuristic_;
  Appraiser<G>& appraiser_;
  State state_;
  Seats seats_ = 0;
  std::array<Shortlist, kMaxSeats> actions_;
  std::array<std::vector<Worth>, kMaxSeats> worths_;
  NormalForm form_;
  Mixtures mixtures_;
  std::vector<float> chances_;
};

}  // namespace playout
