// The game goes on a few steps at a time, and each stretch is played twice under the same luck:
// once by the best moves, and once with another move at its start. A position's target is its
// lambda-return (Sutton, 1988), which at the end of the stretch trusts the network.
#include "learn/self_play.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/interrupt.hpp"
#include "learn/mover.hpp"

namespace playout {
namespace {

using guided::BySeat;

constexpr int kShortest = 4;
constexpr int kLongest = 10;
constexpr int kMostSteps = 2000;  // a network that knows nothing might never finish
constexpr float kLambda = 0.5F;
constexpr float kFollowStray = 0.3F;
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

class SelfPlay {
 public:
  SelfPlay(const AnyGame& game, Mover& mover, std::uint64_t key, int overlap, Lessons& lessons)
      : game_(game),
        mover_(mover),
        rng_(key, kExploreOrigin),
        lessons_(lessons),
        overlap_(overlap) {}

  void play() {
    Chance deal{rng_.new_key()};
    Storage state(game_.traits().state_size);
    game_.start(state.at(), deal);
    for (int steps = 0; game_.to_act(state.at()) != 0 && steps < kMostSteps;) {
      const std::uint64_t key = rng_.new_key();
      const int length = kShortest + static_cast<int>(rng_.below(kLongest - kShortest + 1));
      const Stretch best = play_stretch(state, key, length, Mover::kNever);
      const int decisions = std::max(1, best.moments.front().step.decisions);
      const Stretch stray =
          play_stretch(state, key, length, static_cast<int>(rng_.below(decisions)));
      add_lessons(best, stray);
      if (steps == 0 && overlap_ > 0) add_lesson_of_start(best);
      const Stretch& followed = rng_.random() < kFollowStray ? stray : best;
      const auto played = static_cast<int>(followed.moments.size());
      const int taken = steps < overlap_ ? 1 + static_cast<int>(rng_.below(played)) : length;
      state = taken < played ? followed.moments[taken].step.during : followed.end;
      steps += taken;
    }
  }

 private:
  Stretch play_stretch(const Storage& from, std::uint64_t key, int length, int stray_at) {
    Stretch stretch{.moments = {}, .end = from};
    stretch.moments.reserve(length);
    void* const state = stretch.end.at();
    SharedStream stream{{key}, {key, seat_origin(0, 0)}};
    auto* const of_moves = stray_at == Mover::kNever ? &lessons_.of_moves : nullptr;
    while (std::ssize(stretch.moments) < length && game_.to_act(state) != 0) {
      checkpoint();
      Moment moment{mover_.step(state, stream, std::exchange(stray_at, Mover::kNever), of_moves)};
      // A seat that moved alone has already asked what its move leaves.
      const bool is_asked = count_of(moment.step.movers) == 1 && game_.traits().stops_before_luck;
      for (int seat = 0; seat < game_.players(); ++seat) {
        moment.judged[seat] = is_asked && has(moment.step.movers, seat)
                                  ? moment.step.expected[seat]
                                  : mover_.worth(moment.step.after.at(), seat);
      }
      stretch.moments.push_back(std::move(moment));
    }
    const Moment& last = stretch.moments.back();
    const bool is_over = game_.to_act(state) == 0;
    const bool was_ended_by_luck = is_over && game_.to_act(last.step.after.at()) != 0;
    stretch.taught = static_cast<int>(stretch.moments.size()) - !was_ended_by_luck;
    for (int seat = 0; seat < game_.players(); ++seat) {
      add_returns(stretch, seat, is_over ? mover_.worth(state, seat) : last.judged[seat]);
    }
    return stretch;
  }

  // A mover's return goes by what it expected, and so leaves out the luck of a mixed move.
  static void add_returns(Stretch& stretch, int seat, Worth later) {
    for (std::size_t left = stretch.moments.size(); left > 0; --left) {
      Moment& moment = stretch.moments[left - 1];
      const Worth judged = moment.judged[seat];
      const Worth expected = has(moment.step.movers, seat) ? moment.step.expected[seat] : judged;
      moment.target[seat] = later;
      later = expected + ((later - judged) * kLambda);
      moment.target_during[seat] = later;
    }
  }

  void add_lessons(const Stretch& best, const Stretch& stray) {
    const int players = game_.players();
    const auto any_seat = [&] { return static_cast<int>(rng_.below(players)); };
    const std::array twins{&best, &stray};
    for (int index = 0; index < std::ssize(best.moments); ++index) {
      const Seats movers = best.moments[index].step.movers;
      const int mover = nth(movers, static_cast<int>(rng_.below(count_of(movers))));
      add_lesson(twins, index, mover, false);
      if (rng_.random() < kOfRivals) {
        const int steps = 1 + static_cast<int>(rng_.below(players - 1));
        add_lesson(twins, index, seat_after(mover, steps, players), false);
      }
      // The stray move is no guide to the decision at which it was made.
      if (index > 0 && rng_.random() < kOfDecisions) add_lesson(twins, index, any_seat(), true);
    }
    for (int index = static_cast<int>(best.moments.size()); index < stray.taught; ++index) {
      add_lesson(twins, index, any_seat(), false);
    }
  }

  // No step leads there, so it would be the one position that the network has never seen.
  void add_lesson_of_start(const Stretch& first) {
    const Moment& start = first.moments.front();
    const auto seat = static_cast<int>(rng_.below(game_.players()));
    const Described described = mover_.describe(start.step.during.at(), seat);
    lessons_.of_positions.push_back({{described, start.target_during[seat]}, std::nullopt});
  }

  void add_lesson(std::array<const Stretch*, 2> twins, int index, int seat, bool is_during) {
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
  Rng rng_;
  Lessons& lessons_;
  int overlap_;
};

}  // namespace

std::int64_t play_against_itself(const AnyGame& game, const Learner& learner,
                                 const Network& network, std::uint64_t key, Lessons& lessons) {
  Mover mover(game, learner, network);
  SelfPlay(game, mover, key, learner.facts().efforts.overlap, lessons).play();
  return mover.positions();
}

}  // namespace playout
