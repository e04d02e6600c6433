// Games are played in generations. While one is played by a copy of the network, one thread studies
// the positions of the last few, and another their moves. So what is learned from a game reaches
// play two generations later, always.
#include "learn/training.hpp"

#include <algorithm>
#include <deque>
#include <limits>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "learn/self_play.hpp"

namespace playout {
namespace {

constexpr int kGeneration = 64;     // games
constexpr int kRemembered = 2;      // generations, and so how often a lesson is studied
constexpr float kLastRate = 0.02F;  // of the first
constexpr float kWarmUp = 512;      // games
constexpr double kWorstError = 1e4;

using Generation = std::vector<Lessons>;

// It starts gently, while the mean squares are still too small.
float rate_after(std::int64_t games, const Course& course) {
  const auto done = static_cast<float>(games);
  return course.rate * std::min(1.0F, done / kWarmUp) *
         (1 - ((1 - kLastRate) * done / static_cast<float>(course.games)));
}

template <class Kind>
std::vector<const Kind*> shuffled(const std::deque<Generation>& generations,
                                  std::vector<Kind> Lessons::* kind, Rng rng) {
  std::vector<const Kind*> order;
  for (const Generation& generation : generations) {
    for (const Lessons& game : generation) {
      for (const Kind& lesson : game.*kind) {
        order.push_back(&lesson);
        std::swap(order.back(), order[rng.below(order.size())]);
      }
    }
  }
  return order;
}

}  // namespace

double train_stage(Student& student, const Course& course, std::int64_t first, std::int64_t end,
                   int threads) {
  std::deque<Generation> remembered;
  Network playing = student.network;
  double squares = 0;
  double studied = 0;
  for (std::int64_t next = first;;) {
    Generation fresh(std::min<std::int64_t>(kGeneration, end - next));
    const Rng rng(deal_key(course.seed, next), 0);
    const auto order = shuffled(remembered, &Lessons::of_positions, rng);
    const float rate = rate_after(next, course);
    parallel_for(2 + fresh.size(), threads, 1, [&](int, std::uint64_t task, std::uint64_t) {
      if (task == 0) {
        squares += on_wide_path([&](auto path) { return study(path, student, order, rate); });
      } else if (task == 1) {
        const auto of_moves = shuffled(remembered, &Lessons::of_moves, rng);
        on_wide_path([&](auto path) { study(path, student, of_moves, rate); });
      } else {
        const std::uint64_t number = next + task - 2;
        const auto& [game, learner] = course.variants[number % course.variants.size()];
        play_against_itself(*game, *learner, playing, deal_key(course.seed, number),
                            fresh[task - 2]);
      }
    });
    studied += static_cast<double>(order.size());
    const double error = squares / std::max(studied, 1.0);
    if (!(error < kWorstError) || !student.network.is_bounded()) {
      return std::numeric_limits<double>::infinity();
    }
    if (fresh.empty()) return error;
    next += std::ssize(fresh);
    remembered.push_back(std::move(fresh));
    if (std::ssize(remembered) > kRemembered) remembered.pop_front();
    playing = student.network;
  }
}

}  // namespace playout
