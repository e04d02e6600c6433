#include "games/gops/bots/nash.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "games/gops/solver/storage.hpp"

namespace playout::gops {
namespace {

namespace fs = std::filesystem;
using solver::Objective;
using solver::Problem;
using SharedSolution = std::shared_ptr<const solver::Solution>;

// With shuffled prizes, the most that takes a second or two. A fixed order never takes longer.
constexpr int kMostCardsForPoints = 10;
constexpr int kMostCardsForWin = 9;

struct FileVersion {
  fs::path path;
  fs::file_time_type written;
  std::uintmax_t size;

  bool operator==(const FileVersion&) const = default;
};

// A bot is made anew for every run, so the last few solutions are kept.
class Cache {
 public:
  using Key = std::variant<Problem, FileVersion>;

  // `make` runs unlocked: it is long, and reaches checkpoints.
  template <class Make>
  SharedSolution get(const Key& key, const Make& make) {
    std::unique_lock lock(mutex_);
    for (const auto& [known, solution] : entries_) {
      if (known == key) return solution;
    }
    lock.unlock();
    auto solution = std::make_shared<const solver::Solution>(make());
    lock.lock();
    if (entries_.size() == kCapacity) entries_.pop_front();
    entries_.emplace_back(key, solution);
    return solution;
  }

 private:
  static constexpr std::size_t kCapacity = 4;
  std::mutex mutex_;
  std::deque<std::pair<Key, SharedSolution>> entries_;
};

Cache& cache() {
  static Cache instance;
  return instance;
}

// As `playout solve` takes it.
std::string arguments_for(const Problem& problem) {
  return solver::spec_of(problem.rules) +
         (problem.objective == Objective::kWin ? " --objective win" : "");
}

SharedSolution solve_now(const Problem& problem) {
  solver::validate(problem);
  const int most = problem.objective == Objective::kWin ? kMostCardsForWin : kMostCardsForPoints;
  if (problem.rules.order == Prizes::kShuffled && problem.rules.cards > most) {
    throw InputError("nash needs a saved solution past " + std::to_string(most) +
                     " cards: make one with `playout solve " + arguments_for(problem) +
                     " --out gops.solution`, then use nash:solution=gops.solution");
  }
  return cache().get(problem, [&] {
    solver::Progress progress = 0;
    return solver::solve_in_memory(std::make_shared<const solver::Plan>(problem), 1, progress);
  });
}

SharedSolution open_saved(const fs::path& path, const Problem& wanted) {
  SharedSolution solution;
  try {
    const FileVersion version{fs::canonical(path), fs::last_write_time(path), fs::file_size(path)};
    solution = cache().get(version, [&] { return solver::load(path, true); });
  } catch (const fs::filesystem_error& error) {
    throw InputError("nash cannot read " + path.string() + " (" + error.code().message() +
                     "): `playout solve " + arguments_for(wanted) +
                     " --out FILE` makes a solution");
  }
  // A file brings its own objective, unless `win` was asked for.
  const Problem& found = solution->plan->problem;
  if (found.rules != wanted.rules) {
    throw InputError(path.string() + " solves " + arguments_for(found) + ", not " +
                     arguments_for(wanted));
  }
  if (wanted.objective == Objective::kWin && found.objective != Objective::kWin) {
    throw InputError(path.string() + " plays for points, not to win: `playout solve " +
                     arguments_for(wanted) + " --out FILE` makes a solution that does");
  }
  return solution;
}

}  // namespace

Options Nash::options() {
  return {
      choice_option("objective", solver::kObjectives, "play for the margin of points, or to win"),
      text_option("solution", "a file made by `playout solve`, which brings its own objective"),
  };
}

Nash::Nash(const Game& game, const Reader& options) {
  const auto objective = static_cast<Objective>(options["objective"].choice(solver::kObjectives));
  const Problem problem{solver::rules_of(game.settings()), objective, {}};
  const std::string path = options["solution"].given() ? options["solution"].text() : "";
  solution_ = path.empty() ? solve_now(problem) : open_saved(path, problem);
}

Action Nash::operator()(const View& view, Actions legal, Rng& rng) const {
  const ByCard<double> policy = solution_->advise(solver::position_of(view)).policy;
  double rest = rng.random();
  // If rounding leaves a rest, it goes to the last bid that has a chance.
  Action chosen = legal.front();
  for (const Action bid : legal) {
    if (policy[bid] == 0) continue;
    chosen = bid;
    rest -= policy[bid];
    if (rest < 0) break;
  }
  return chosen;
}

Advice Nash::advise(const View& view, Actions legal, Rng& /*rng*/) const {
  const solver::Advice solved = solution_->advise(solver::position_of(view));
  const bool to_win = solution_->plan->problem.objective == Objective::kWin;
  const int lead = view.deal_scores[0] - view.deal_scores[1];
  Advice advice;
  std::vector<std::pair<double, double>> merits;
  double rest = 1;  // the probability of the bids that were not offered
  Opinion* last = nullptr;
  advice.reserve(legal.size());
  for (const Action bid : legal) {
    Opinion& opinion = advice.emplace_back(Opinion{bid, solved.policy[bid]});
    (to_win ? opinion.win_share : opinion.lead) =
        Figure::exact(solved.bid_values[bid] + (to_win ? 0 : lead));
    rest -= opinion.probability;
    if (last == nullptr || opinion.probability > 0) last = &opinion;
  }
  if (last != nullptr && rest > 1e-9) last->probability += rest;  // as when it moves
  for (const Opinion& one : advice)
    merits.emplace_back(one.probability, solved.bid_values[one.action]);
  return best_first(advice, merits);
}

}  // namespace playout::gops
