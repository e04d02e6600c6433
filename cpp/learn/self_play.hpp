// One game of a network against itself, and the lessons in it.
//
// The game goes on a few steps at a time, and each stretch is played twice under the same luck:
// once by the best moves, and once with another move at its start. A position's target is its
// lambda-return (Sutton, 1988), which at the end of the stretch trusts the network.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/interrupt.hpp"
#include "learn/descent.hpp"
#include "learn/mover.hpp"

namespace playout {

template <Game G>
class SelfPlay {
  using State = typename G::State;
  using BySeat = std::array<Worth, kMaxSeats>;

 public:
  SelfPlay(const G& game, Mover<G>& mover, std::uint64_t key)
      : game_(game), mover_(mover), rng_(key, kExploreOrigin) {}

  void play(std::vector<Lesson>& lessons) {
    Chance deal{rng_.new_key()};
    State state = game_.start(deal);
    for (int steps = 0; game_.to_act(state) != 0 && steps < kMostSteps;) {
      const std::uint64_t key = rng_.new_key();
      const World<G> world{state, {{key}, {key, seat_origin(0, 0)}}};
      const int length = kShortest + static_cast<int>(rng_.below(kLongest - kShortest + 1));
      play_line(world, length, Mover<G>::kNever, best_);
      const int decisions = std::max(1, best_.moments.front().step.decisions);
      play_line(world, length, static_cast<int>(rng_.below(decisions)), stray_);
      add_lessons(lessons);
      state = rng_.random() < kFollowStray ? stray_.end : best_.end;
      steps += length;
    }
  }

 private:
  static constexpr int kShortest = 4;
  static constexpr int kLongest = 10;
  static constexpr int kMostSteps = 2000;  // a network that knows nothing might never finish
  static constexpr float kLambda = 0.5F;
  static constexpr float kFollowStray = 0.3F;
  // Moves are chosen by what a step leaves to its mover. These are the chances of a lesson about
  // what it leaves to another seat, which the returns need, and about a decision, which users see.
  static constexpr float kOfRivals = 0.5F;
  static constexpr float kOfDecisions = 0.2F;

  struct Moment {
    Step<G> step;
    BySeat judged;  // the network's worth of `step.after`
    BySeat target;  // and its return
    BySeat target_during;
  };

  struct Line {
    std::vector<Moment> moments;
    State end;
    int taught = 0;  // the moments whose `after` has a return
  };

  void play_line(World<G> world, int length, int stray_at, Line& line) {
    line.moments.clear();
    while (std::ssize(line.moments) < length && game_.to_act(world.state) != 0) {
      checkpoint();
      Moment& moment = line.moments.emplace_back();
      mover_.step(world, Features<G>::kTrainingWidth, moment.step, stray_at);
      stray_at = Mover<G>::kNever;
      for (int seat = 0; seat < game_.players(); ++seat) {
        moment.judged[seat] = mover_.appraiser(moment.step.after, seat);
      }
    }
    line.end = world.state;
    const Moment& last = line.moments.back();
    const bool is_over = game_.to_act(line.end) == 0;
    const bool was_ended_by_luck = is_over && game_.to_act(last.step.after) != 0;
    line.taught = static_cast<int>(line.moments.size()) - !was_ended_by_luck;
    for (int seat = 0; seat < game_.players(); ++seat) {
      add_returns(line, seat, is_over ? mover_.appraiser(line.end, seat) : last.judged[seat]);
    }
  }

  // A mover's return goes by what it expected, and so leaves out the luck of a mixed move.
  static void add_returns(Line& line, int seat, Worth later) {
    for (auto moment = line.moments.rbegin(); moment != line.moments.rend(); ++moment) {
      const Worth judged = moment->judged[seat];
      const Worth expected = has(moment->step.movers, seat) ? moment->step.expected[seat] : judged;
      moment->target[seat] = later;
      later = expected + ((later - judged) * kLambda);
      moment->target_during[seat] = later;
    }
  }

  void add_lessons(std::vector<Lesson>& lessons) {
    const int players = game_.players();
    const auto any_seat = [&] { return static_cast<int>(rng_.below(players)); };
    for (int index = 0; index < std::ssize(best_.moments); ++index) {
      const Seats movers = best_.moments[index].step.movers;
      const int mover = nth(movers, static_cast<int>(rng_.below(count_of(movers))));
      add_lesson(index, mover, false, lessons);
      if (rng_.random() < kOfRivals) {
        const int steps = 1 + static_cast<int>(rng_.below(players - 1));
        add_lesson(index, seat_after(mover, steps, players), false, lessons);
      }
      // The stray move is no guide to the decision at which it was made.
      if (index > 0 && rng_.random() < kOfDecisions) add_lesson(index, any_seat(), true, lessons);
    }
    for (int index = static_cast<int>(best_.moments.size()); index < stray_.taught; ++index) {
      add_lesson(index, any_seat(), false, lessons);
    }
  }

  void add_lesson(int index, int seat, bool is_during, std::vector<Lesson>& lessons) {
    bool is_twin = false;
    for (const Line* line : {&best_, &stray_}) {
      if (index >= (is_during ? std::ssize(line->moments) : line->taught)) continue;
      const Moment& moment = line->moments[index];
      const Described described =
          mover_.appraiser.describe(is_during ? moment.step.during : moment.step.after, seat);
      const Worth target = (is_during ? moment.target_during : moment.target)[seat];
      if (std::exchange(is_twin, true)) {
        lessons.back().twin.emplace(described, target);
      } else {
        lessons.push_back({{described, target}, std::nullopt});
      }
    }
  }

  const G& game_;
  Mover<G>& mover_;
  Rng rng_;
  Line best_;
  Line stray_;
};

}  // namespace playout
