// Games are played in generations. While one is played by a copy of the network, one thread studies
// the positions of the last few, and another their moves. So what is learned from a game reaches
// play two generations later, always.
#include "learn/training.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <span>
#include <utility>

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

// A game that has had to wait for an opponent outside the engine.
struct Waiting {
  const Variant* variant = nullptr;
  std::int64_t number = 0;
  std::unique_ptr<TrainingGame> game;
};

void ask(const Opponent& opponent, std::span<const Waiting> games) {
  std::vector<Opponent::Question> questions;
  for (const auto& [variant, number, game] : games) {
    for (const MoveQuestion& question : game->questions()) {
      if (game->rivals().by_seat[question.seat] == &opponent)
        questions.push_back({question, number});
    }
  }
  if (!questions.empty()) opponent.ask(questions);
}

void tell_of_end(const Waiting& over) {
  for (const Opponent& opponent : over.variant->opponents) {
    if (opponent.remembers) opponent.finish(over.number, over.game->state());
  }
}

void play_to_the_end(std::vector<Waiting> all, const Course& course, int threads) {
  std::erase_if(all, [](const Waiting& one) { return !one.game; });
  while (!all.empty()) {
    const auto asked =
        std::span(all).first(std::min<std::size_t>(all.size(), course.games_at_once));
    for (const Variant& variant : course.variants) {
      for (const Opponent& opponent : variant.opponents) ask(opponent, asked);
    }
    parallel_for(asked.size(), threads, 1,
                 [&](int, std::uint64_t index, std::uint64_t) { asked[index].game->go_on(); });
    for (const Waiting& one : asked) {
      if (one.game->is_over()) tell_of_end(one);
    }
    std::erase_if(all, [](const Waiting& one) { return one.game->is_over(); });
  }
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
    std::vector<Waiting> waiting(fresh.size());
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
        const auto number = static_cast<std::int64_t>(next + task - 2);
        const Variant& variant = course.variants[number % course.variants.size()];
        auto game = std::make_unique<TrainingGame>(*variant.game, *variant.learner, playing,
                                                   variant.opponents, deal_key(course.seed, number),
                                                   fresh[task - 2]);
        if (!game->is_over()) waiting[task - 2] = {&variant, number, std::move(game)};
      }
    });
    play_to_the_end(std::move(waiting), course, threads);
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
