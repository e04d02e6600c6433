#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "engine.hpp"
#include "games/gops/solver/exploitability.hpp"
#include "games/gops/solver/format.hpp"
#include "games/gops/solver/plain_matrix.hpp"
#include "games/gops/solver/storage.hpp"

namespace playout::bindings {
namespace {

namespace fs = std::filesystem;
namespace solver = gops::solver;
using solver::Plan;
using solver::Solution;

gops::Game gops_of(const Loaded& loaded) {
  const std::string_view name = loaded.engine->info().name;
  if (name != gops::Game::kName) {
    throw InputError("only gops can be solved, not " + std::string(name));
  }
  return gops::Game(Reader(loaded.options));
}

solver::Rules rules_of(const Loaded& loaded) {
  return solver::rules_of(gops_of(loaded).settings());
}

void require_rules(const Loaded& loaded, const solver::Rules& rules) {
  if (const solver::Rules found = rules_of(loaded); found != rules) {
    throw InputError("the solution is for " + solver::spec_of(rules) + ", not for " +
                     solver::spec_of(found));
  }
}

const gops::View& view_under(const solver::Rules& rules, const View& view) {
  require_rules(*view.loaded, rules);
  return *static_cast<const gops::View*>(view.observation.view());
}

solver::Objective objective_of(py::handle name) {
  const Value value = to_value(name);
  return solver::Objective{Reader(value, "objective").choice(solver::kObjectives)};
}

// Without the GIL, and with a file's failure as an OSError.
void run(const std::function<void()>& work, const std::function<void()>& report = {}) {
  try {
    without_gil(work, report);
  } catch (const fs::filesystem_error& error) {
    const py::tuple details = py::make_tuple(error.code().value(), error.code().message(),
                                             py::str(py::cast(error.path1())));
    py::set_error(PyExc_OSError, details);
    throw py::error_already_set();
  }
}

template <class Work>
auto result_of(const Work& work, const std::function<void()>& report = {}) {
  decltype(work()) result{};
  run([&] { result = work(); }, report);
  return result;
}

std::shared_ptr<Plan> make_plan(const py::object& game, py::handle objective, const View* start) {
  solver::Problem problem{rules_of(*loaded_of(game)), objective_of(objective), {}};
  if (start != nullptr) {
    problem = solver::endgame(problem.rules, problem.objective, view_under(problem.rules, *start));
  }
  return result_of([&] { return std::make_shared<Plan>(problem); });
}

Solution solve(const std::shared_ptr<Plan>& plan, const std::optional<fs::path>& path, int threads,
               const py::object& progress) {
  solver::Progress done = 0;
  std::function<void()> report;
  if (!progress.is_none()) report = [&] { call(progress, done.load(), plan->matrix_games()); };
  return result_of(
      [&] {
        return path ? solver::solve_to_file(plan, *path, threads, done)
                    : solver::solve_in_memory(plan, threads, done);
      },
      report);
}

py::tuple advise(const Solution& solution, const View& view) {
  const solver::Rules& rules = solution.plan->problem.rules;
  const solver::Advice advice = solution.advise(solver::position_of(view_under(rules, view)));
  return py::make_tuple(advice.value, Array<double>(rules.cards, advice.policy.data()));
}

double exploit_solution(const py::object& game, const Solution& solution, py::handle objective) {
  const auto loaded = loaded_of(game);
  const solver::Problem& problem = solution.plan->problem;
  require_rules(*loaded, problem.rules);
  const solver::Objective goal = objective_of(objective);
  const auto policy = [&](const gops::View& view) {
    return solution.advise(solver::position_of(view)).policy;
  };
  return result_of([&] {
    return solver::exploitability(gops_of(*loaded), policy, goal,
                                  {.lead = problem.objective == solver::Objective::kWin});
  });
}

// One probability for each card of the game, or for each of the 13 places of a view's hand.
gops::ByCard<double> probabilities_in(const py::object& answer, int cards) {
  const auto array = py::array_t<double, py::array::c_style | py::array::forcecast>::ensure(answer);
  if (!array || array.ndim() != 1 || (array.size() != cards && array.size() != gops::kMaxCards)) {
    throw InputError("a policy must return " + std::to_string(cards) +
                     " probabilities, one for each action id, and this one returned " +
                     call(package().shown, answer).cast<std::string>());
  }
  gops::ByCard<double> probabilities{};
  std::copy_n(array.data(), array.size(), probabilities.begin());
  return probabilities;
}

// `probabilities` takes a state, a seat and a generator. If a bot draws and does not say with which
// chances, its answers to the same question differ.
solver::Policy policy_of_bot(const gops::Game& rules, const auto& probabilities) {
  return [&rules, &probabilities, keys = Rng()](const gops::View& view) mutable {
    const gops::State state = rules.sample(view, keys);
    const gops::ByCard<double> first = probabilities(state, view.seat, Rng(keys.new_key(), 0));
    if (first == probabilities(state, view.seat, Rng(keys.new_key(), 0))) return first;
    throw InputError(
        "the bot gave two answers in the same position, so its probabilities are not known; let it "
        "return playout.Choice(action, policy=weights), or measure it with playout.exploit");
  };
}

// A bot's function takes a generator too.
double exploit_function(const py::object& game, const py::function& function, py::handle objective,
                        bool reads_lead, bool is_of_bot) {
  const auto loaded = loaded_of(game);
  const gops::Game rules = gops_of(*loaded);
  const auto ask = [&](const gops::State& state, int seat, const auto&... rng) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    View view{game, loaded, Observation(loaded->engine, &state, seat)};
    return probabilities_in(call(function, std::move(view), Rng(rng)...), rules.settings().cards);
  };
  const solver::Policy policy = [&](const gops::View& view) {
    Rng unused;
    return ask(rules.sample(view, unused), view.seat);
  };
  return solver::exploitability(rules, is_of_bot ? policy_of_bot(rules, ask) : policy,
                                objective_of(objective), {.lead = reads_lead, .seat = true});
}

// None if the bot fails.
std::optional<double> exploit_bot(const py::object& game, const Bot& bot, py::handle objective,
                                  bool reads_lead) {
  const auto loaded = loaded_of(game);
  const gops::Game rules = gops_of(*loaded);
  const solver::Objective goal = objective_of(objective);
  const auto ask = [&](const gops::State& state, int seat, Rng rng) {
    Advice opinions;
    const Action move = loaded->engine->ask(bot, &state, seat, rng, &opinions);
    if (move == kNoAction) throw GuideFailed();
    gops::ByCard<double> weights{};
    for (const Opinion& one : opinions) {
      weights[one.action] =
          bot.compiled() ? one.preference.value_or(one.probability) : one.probability;
    }
    if (bot.policy() == kUniformPolicy) {
      for (const Action bid : Members(state.hands[seat])) weights[bid] = 1;
    } else if (opinions.empty()) {
      weights[move] = 1;
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= total;
    return weights;
  };
  try {
    return result_of([&] {
      return solver::exploitability(rules, policy_of_bot(rules, ask), goal,
                                    {.lead = reads_lead, .seat = true});
    });
  } catch (const GuideFailed&) {
    return std::nullopt;
  }
}

// For tests: both players' weights in one matrix game, by the whole method or by its fallback
// alone.
py::tuple solve_matrix(const Array<double>& payoffs, bool exactly) {
  const auto fits = [&](int axis) {
    return payoffs.shape(axis) >= 1 && payoffs.shape(axis) <= gops::kMaxCards;
  };
  if (payoffs.ndim() != 2 || !fits(0) || !fits(1))
    throw InputError("expected up to 13 by 13 payoffs");
  solver::PlainMatrix game{static_cast<int>(payoffs.shape(0)), static_cast<int>(payoffs.shape(1))};
  for (int i = 0; i < game.rows; ++i) {
    for (int j = 0; j < game.columns; ++j) game.payoff[i][j] = payoffs.at(i, j);
  }
  if (exactly) {
    solver::solve_exactly(game);
  } else {
    on_hot_path([&](auto path) { solver::solve_in_a_lane(path, game); });
  }
  return py::make_tuple(Array<double>(game.rows, game.row_mix.data()),
                        Array<double>(game.columns, game.column_mix.data()));
}

}  // namespace

void bind_gops(py::module_ module) {
  py::class_<Plan, std::shared_ptr<Plan>>(module, "Plan", sealed())
      .def_property_readonly("spec", [](const Plan& self) { return spec_of(self.problem.rules); })
      .def_property_readonly("objective",
                             [](const Plan& self) {
                               return solver::kObjectives[static_cast<int>(self.problem.objective)];
                             })
      .def_property_readonly("is_whole_game",
                             [](const Plan& self) { return self.problem.is_whole_game(); })
      .def_property_readonly("start",
                             [](const Plan& self) {
                               const auto& [mine, theirs, prizes, pot, lead] = self.problem.start;
                               return py::make_tuple(mine, theirs, prizes, pot, lead);
                             })
      .def_property_readonly("states", &Plan::states)
      .def_property_readonly("matrix_games", &Plan::matrix_games)
      .def_property_readonly("most_states_held", &Plan::most_states_held)
      .def_property_readonly("file_size", &solver::file_size)
      .def("solve", &solve);
  py::class_<Solution>(module, "Solution", sealed())
      .def_property_readonly(
          "plan", [](const Solution& self) { return std::const_pointer_cast<Plan>(self.plan); })
      .def("advise", &advise)
      .def("save", [](const Solution& self, const fs::path& path) {
        run([&] { solver::save(self, path); });
      });
  module.def("plan", &make_plan);
  module.def("partial_path", &solver::partial_path);
  module.def(
      "load",
      [](const fs::path& path, bool verify, std::uint64_t most_held) {
        return result_of([&] { return solver::load(path, verify, most_held); });
      },
      "path"_a, "verify"_a, "most_held"_a = solver::kMostBytesHeld);
  module.def("solve_matrix", &solve_matrix);
  module.def("exploit_solution", &exploit_solution);
  module.def("exploit_bot", &exploit_bot);
  module.def("exploit_function", &exploit_function);
}

}  // namespace playout::bindings
