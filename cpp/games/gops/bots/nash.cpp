#include "games/gops/bots/nash.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "games/gops/bots/solved_advice.hpp"
#include "games/gops/solver/format.hpp"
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

// A solution's source: the solver, or a file as it was at one time.
struct Source {
  Problem problem;
  fs::path path{};
  solver::File::Status status{};

  bool operator==(const Source&) const = default;
};

// A bot is made anew for every run, so the solutions in use and the last few others are kept.
class Cache {
 public:
  // `make` runs unlocked: it is long, and reaches checkpoints.
  template <class Make>
  SharedSolution get(const Source& source, const Make& make) {
    std::unique_lock lock(mutex_);
    for (const auto& [known, solution] : entries_) {
      if (known == source) return solution;
    }
    for (int at = static_cast<int>(entries_.size()) - 1, newer = 1; at >= 0; --at, ++newer) {
      const auto& [known, solution] = entries_[at];
      const bool is_replaced = !source.path.empty() && known.path == source.path;
      const bool is_idle = newer >= kCapacity && solution.use_count() == 1;
      if (is_replaced || is_idle) entries_.erase(entries_.begin() + at);
    }
    lock.unlock();
    auto solution = std::make_shared<const solver::Solution>(make());
    lock.lock();
    entries_.emplace_back(source, solution);
    return solution;
  }

 private:
  static constexpr int kCapacity = 4;
  std::mutex mutex_;
  std::vector<std::pair<Source, SharedSolution>> entries_;
};

Cache& cache() {
  static auto* instance = new Cache;  // never destroyed: a daemon thread may use it during exit
  return *instance;
}

SharedSolution current_solution_in(const fs::path& path) {
  const solver::File file(path, solver::File::Mode::kRead);
  const Source source{solver::read_header(file), fs::absolute(path), file.status()};
  const auto load = [&] { return solver::load(path, true); };
  // A second write within one tick of the file system's clock would leave the status as it is.
  const auto age = std::chrono::system_clock::now().time_since_epoch() - source.status.changed;
  if (std::chrono::abs(age) < std::chrono::milliseconds(50)) {
    return std::make_shared<const solver::Solution>(load());
  }
  return cache().get(source, load);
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
  return cache().get({problem}, [&] {
    solver::Progress progress = 0;
    return solver::solve_in_memory(std::make_shared<const solver::Plan>(problem), 1, progress);
  });
}

SharedSolution open_saved(const fs::path& path, const Problem& wanted) {
  SharedSolution solution;
  try {
    solution = current_solution_in(path);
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

std::string_view Nash::objective() const {
  return solver::kObjectives[static_cast<int>(solution_->plan->problem.objective)];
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
  const int lead = view.deal_scores[0] - view.deal_scores[1];
  return solved_advice(*solution_, solver::position_of(view), lead, legal);
}

}  // namespace playout::gops
