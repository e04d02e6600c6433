// The game goes on a few steps at a time, and each stretch is played twice under the same luck:
// once by the best moves, and once with another move at its start. A position's target is its
// lambda-return (Sutton, 1988), which at the end of the stretch trusts the network. Against
// bots that remember their game, each stretch is played once, and any step may stray.
#include "learn/self_play.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/interrupt.hpp"

namespace playout {
namespace {

using guided::BySeat;
using guided::Task;

constexpr int kShortest = 4;
constexpr int kLongest = 10;
constexpr int kMostSteps = 2000;  // a network that knows nothing might never finish
constexpr float kLambda = 0.5F;
constexpr float kFollowStray = 0.3F;
// Where there are no twins, the chances that a step strays.
constexpr float kStrayFromValue = 0.2F;
constexpr float kStrayFromPolicy = 0.5F;
// A policy that responds does not mix its moves, so only straying explores the game.
constexpr int kOverlapOfPolicy = 10;
// Moves are chosen by what a step leaves to its mover. These are the chances of a lesson about
// what it leaves to another seat, which the returns need, and about a decision, which users see.
constexpr float kOfRivals = 0.5F;
constexpr float kOfDecisions = 0.2F;

struct Moment {
  Step step;
  BySeat judged{};  // the network's worth of `step.after`
  BySeat target{};  // and its return
  BySeat target_during{};
};

struct Stretch {
  std::vector<Moment> moments;
  Storage end;
  int taught = 0;  // the moments whose `after` has a return
};

using Twins = std::array<const Stretch*, 2>;

class SelfPlay {
 public:
  SelfPlay(const AnyGame& game, Mover& mover, std::uint64_t key, int overlap, Lessons& lessons)
      : game_(game),
        mover_(mover),
        learners_(mover.learners()),
        rng_(key, kExploreOrigin),
        lessons_(lessons),
        overlap_(overlap) {}

  Task play(Storage& state) {
    Chance deal{rng_.new_key()};
    game_.start(state.at(), deal);
    if (mover_.judge().goes_by_policy(state.at())) overlap_ = kOverlapOfPolicy;
    for (int steps = 0; game_.to_act(state.at()) != 0 && steps < kMostSteps;) {
      const std::uint64_t key = rng_.new_key();
      Stretch best{.moments = {}, .end = state};
      if (mover_.may_branch() && (game_.to_act(state.at()) & learners_) == 0) {
        co_await play_rivals_step(state, key);
        ++steps;
        continue;
      }
      int length = kShortest + static_cast<int>(rng_.below(kLongest - kShortest + 1));
      if (has_rivals()) length = length * game_.players() / 2;
      co_await play_stretch(best, key, length, Mover::kNever);
      Stretch stray{.moments = {}, .end = state};
      if (mover_.may_branch()) {
        const int decisions = std::max(1, best.moments.front().step.decisions);
        co_await play_stretch(stray, key, length, static_cast<int>(rng_.below(decisions)));
      }
      add_lessons(best, stray);
      if (steps == 0 && overlap_ > 0) add_lesson_of_start(best);
      const Stretch& followed = mover_.may_branch() && rng_.random() < kFollowStray ? stray : best;
      const auto played = static_cast<int>(followed.moments.size());
      const bool goes_back = steps < overlap_ && mover_.may_branch();
      const int taken = goes_back ? 1 + static_cast<int>(rng_.below(played)) : length;
      state = taken < played ? followed.moments[taken].step.during : followed.end;
      steps += taken;
    }
  }

 private:
  bool has_rivals() const { return count_of(learners_) < game_.players(); }
  int any_learner() { return nth(learners_, static_cast<int>(rng_.below(count_of(learners_)))); }
  float chance_to_stray(const void* state) const {
    return mover_.judge().goes_by_policy(state) ? kStrayFromPolicy : kStrayFromValue;
  }

  // Twins differ from their first step on, so that must be the learner's.
  Task play_rivals_step(Storage& state, std::uint64_t key) {
    SharedStream stream{{key}, {key, seat_origin(0, 0)}};
    Step step(game_, state.at());
    checkpoint();
    co_await mover_.step(state.at(), stream, Mover::kNever, nullptr, step);
  }

  // It goes on from the stretch's `end`.
  Task play_stretch(Stretch& stretch, std::uint64_t key, int length, int stray_at) {
    stretch.moments.reserve(length);
    void* const state = stretch.end.at();
    SharedStream stream{{key}, {key, seat_origin(0, 0)}};
    auto* const of_moves = stray_at == Mover::kNever ? &lessons_.of_moves : nullptr;
    mover_.begin_stretch();
    while (std::ssize(stretch.moments) < length && game_.to_act(state) != 0) {
      checkpoint();
      if (!mover_.may_branch() && rng_.random() < chance_to_stray(state)) stray_at = 0;
      Moment& moment = stretch.moments.emplace_back(Moment{Step(game_, state)});
      co_await mover_.step(state, stream, std::exchange(stray_at, Mover::kNever), of_moves,
                           moment.step);
      // A seat that moved alone has already asked what its move leaves.
      const bool is_asked = count_of(moment.step.movers) == 1 && game_.traits().stops_before_luck;
      for (const int seat : Members(learners_)) {
        moment.judged[seat] = is_asked && has(moment.step.movers, seat)
                                  ? moment.step.expected[seat]
                                  : mover_.worth(moment.step.after.at(), seat);
      }
    }
    const Moment& last = stretch.moments.back();
    const bool is_over = game_.to_act(state) == 0;
    const bool was_ended_by_luck = is_over && game_.to_act(last.step.after.at()) != 0;
    stretch.taught = static_cast<int>(stretch.moments.size()) - !was_ended_by_luck;
    for (const int seat : Members(learners_)) {
      add_returns(stretch, seat, is_over ? mover_.worth(state, seat) : last.judged[seat]);
    }
  }

  // A mover's return goes by what it expected of its best move, and so leaves out the luck of a
  // mixed move, and the cost of straying.
  static void add_returns(Stretch& stretch, int seat, Worth later) {
    for (std::size_t left = stretch.moments.size(); left > 0; --left) {
      Moment& moment = stretch.moments[left - 1];
      const Worth judged = moment.judged[seat];
      const Step& step = moment.step;
      const Worth expected = has(step.movers, seat) ? step.expected[seat] + step.forgone : judged;
      moment.target[seat] = later;
      later = expected + ((later - judged) * kLambda);
      moment.target_during[seat] = later;
    }
  }

  void add_lessons(const Stretch& best, const Stretch& stray) {
    const std::array twins{&best, &stray};
    for (int index = 0; index < std::ssize(best.moments); ++index) {
      add_lessons_of_step(twins, index);
      // The stray move is no guide to the decision at which it was made.
      if (index > 0 && rng_.random() < kOfDecisions) add_lesson(twins, index, any_learner(), true);
    }
    for (int index = static_cast<int>(best.moments.size()); index < stray.taught; ++index) {
      add_lesson(twins, index, any_learner(), false);
    }
  }

  void add_lessons_of_step(Twins twins, int index) {
    const Seats movers = twins.front()->moments[index].step.movers;
    if (has_rivals()) {
      if ((movers & learners_) != 0 || rng_.random() < kOfRivals)
        add_lesson(twins, index, lowest(learners_), false);
      return;
    }
    const int mover = nth(movers, static_cast<int>(rng_.below(count_of(movers))));
    add_lesson(twins, index, mover, false);
    if (rng_.random() < kOfRivals) {
      const int steps = 1 + static_cast<int>(rng_.below(game_.players() - 1));
      add_lesson(twins, index, seat_after(mover, steps, game_.players()), false);
    }
  }

  // No step leads there, so it would be the one position that the network has never seen.
  void add_lesson_of_start(const Stretch& first) {
    const Moment& start = first.moments.front();
    const int seat = any_learner();
    const Described described = mover_.describe(start.step.during.at(), seat);
    lessons_.of_positions.push_back({{described, start.target_during[seat]}, std::nullopt});
  }

  void add_lesson(Twins twins, int index, int seat, bool is_during) {
    bool is_twin = false;
    for (const Stretch* stretch : twins) {
      if (index >= (is_during ? std::ssize(stretch->moments) : stretch->taught)) continue;
      const Moment& moment = stretch->moments[index];
      const Described described =
          mover_.describe((is_during ? moment.step.during : moment.step.after).at(), seat);
      const Worth target = (is_during ? moment.target_during : moment.target)[seat];
      if (std::exchange(is_twin, true)) {
        lessons_.of_positions.back().twin.emplace(described, target);
      } else {
        lessons_.of_positions.push_back({{described, target}, std::nullopt});
      }
    }
  }

  const AnyGame& game_;
  Mover& mover_;
  Seats learners_;
  Rng rng_;
  Lessons& lessons_;
  int overlap_;
};

Task play(const AnyGame& game, Mover& mover, std::uint64_t key, int overlap, Lessons& lessons,
          Storage& state) {
  SelfPlay self_play(game, mover, key, overlap, lessons);
  co_await self_play.play(state);
}

}  // namespace

TrainingGame::TrainingGame(const AnyGame& game, const Learner& learner, const Network& network,
                           std::span<const Opponent> opponents, std::uint64_t key, Lessons& lessons)
    : rivals_(draw_rivals(opponents, game.players(), key)),
      mover_(opponents.empty() ? std::make_unique<Mover>(game, learner, network)
                               : std::make_unique<Responder>(game, learner, network, rivals_)),
      state_(game.traits().state_size),
      task_(play(game, *mover_, key, learner.facts().efforts.overlap, lessons, state_)) {
  task_.is_done();
}

void TrainingGame::go_on() {
  mover_->judge().resume(task_);
  task_.is_done();
}

std::span<const MoveQuestion> TrainingGame::questions() const {
  return mover_->judge().guides().questions->moves;
}

}  // namespace playout
