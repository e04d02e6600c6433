// Plays a game on by a network, a step at a time. A step is a joint move, or a seat's whole turn.
// In a game that cannot stop before its luck, it is one decision of that turn.
#pragma once

#include <array>

#include "learn/joint_move.hpp"
#include "learn/lone_move.hpp"
#include "search/world.hpp"

namespace playout {

template <Game G>
struct Step {
  typename G::State after;  // before the luck that follows, if the game can stop there
  Seats movers = 0;
  std::array<Worth, kMaxSeats> expected;  // by each mover, when it last chose
  int decisions = 0;                      // that offered a choice
  typename G::State during;               // at one of its decisions
};

// For one thread. All that it is given but the features must outlive it.
template <Game G>
class Mover {
  using State = typename G::State;

 public:
  static constexpr int kNever = -1;

  Mover(const G& game, const Heuristic<G>& heuristic, const Features<G>& features,
        const Network& network)
      : appraiser(game, features, network),
        lone(game, heuristic, appraiser),
        joint(game, heuristic, appraiser),
        game_(game) {}
  Mover(const Mover&) = delete;
  Mover& operator=(const Mover&) = delete;

  // At the decision numbered `stray_at`, it plays another move than its best.
  void step(World<G>& world, int width, Step<G>& step, int stray_at = kNever) {
    step.movers = joint_movers(game_, world.state);
    step.decisions = 0;
    step.during = world.state;
    if (count_of(step.movers) > 1) return move_at_once(world, step, stray_at != kNever);
    Horizon turn(game_, world.state, 1);
    move_alone(world, width, step, stray_at);
    while (StopsBeforeLuck<G> && game_.to_act(world.state) != 0 &&
           !turn.is_reached(game_, world.state)) {
      if (world.stream.moves.below(step.decisions + 1) == 0) step.during = world.state;
      move_alone(world, width, step, stray_at);
    }
  }

  Appraiser<G> appraiser;
  LoneMove<G> lone;
  JointMove<G> joint;

 private:
  static constexpr int kIterations = 48;

  void move_alone(World<G>& world, int width, Step<G>& step, int stray_at) {
    const int seat = lowest(step.movers);
    Rng& rng = world.stream.moves;
    ActionList legal;
    game_.legal(world.state, seat, legal);
    Candidates judged;
    lone.judge(world.state, seat, legal, width, rng, judged);
    const bool strays = judged.size() > 1 && step.decisions++ == stray_at;
    const Candidate& chosen = judged[strays ? stray_rank(judged.size(), rng) : 0];
    step.expected[seat] = chosen.worth;
    step.after = world.state;
    apply(world, seat, chosen.action, step);
  }

  // Mostly one of the next best, since those are the hardest to tell from the best.
  static int stray_rank(int candidates, Rng& rng) {
    const auto among = 1 + rng.below(candidates - 1);
    return static_cast<int>(1 + rng.below(1 + rng.below(among)));
  }

  void move_at_once(World<G>& world, Step<G>& step, bool strays) {
    Rng& rng = world.stream.moves;
    joint.set_out(world.state, rng);
    joint.appraise(rng);
    joint.solve(kIterations);
    step.decisions = 1;
    step.after = world.state;
    // Drawn whether it strays or not, so that twins go on to draw alike.
    const int strayer = nth(step.movers, static_cast<int>(rng.below(count_of(step.movers))));
    const Action astray = joint.actions(strayer)[rng.below(joint.actions(strayer).size())];
    for (const int seat : Members(step.movers)) {
      step.expected[seat] = joint.expected(seat);
      const Action action = joint.draw(seat, rng);
      apply(world, seat, strays && seat == strayer ? astray : action, step);
    }
  }

  void apply(World<G>& world, int seat, Action action, Step<G>& step) {
    world.apply(game_, seat, action);
    if constexpr (StopsBeforeLuck<G>) {
      NoLuck no_luck;
      game_.apply(step.after, seat, action, no_luck);
    } else {
      step.after = world.state;
    }
  }

  const G& game_;
};

}  // namespace playout
