// Networks, and their training.
#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine.hpp"
#include "learn/training.hpp"
#include "opponents.hpp"

namespace playout::bindings {
namespace {

using NetworkPtr = std::shared_ptr<Network>;  // which nothing changes once Python has it

NetworkPtr network_of(int inputs, int units, int policy_inputs, int policy_outputs,
                      const Array<float>& weights) {
  auto network =
      std::make_shared<Network>(inputs, units, PolicyShape{policy_inputs, policy_outputs});
  const auto bytes = std::as_writable_bytes(network->rows());
  if (weights.nbytes() != std::ssize(bytes)) {
    throw InputError("its " + std::to_string(weights.size()) + " weights do not fit its shape");
  }
  std::memcpy(bytes.data(), weights.data(), bytes.size());
  if (!network->is_bounded()) throw InputError("some of its weights are out of range");
  return network;
}

// One that can be trained on the game, with all that `older` has learned, if there is one.
NetworkPtr new_network(const Loaded& loaded, int units, std::uint64_t seed,
                       const NetworkPtr& older) {
  const Learner::Facts& facts = loaded.learner()->facts();
  auto network = std::make_shared<Network>(facts.inputs, units, facts.policy);
  network->randomise(seed);
  if (older && older->units() != units) throw InputError("a network keeps its units");
  if (older) network->inherit(*loaded.model_of(older).network);
  return network;
}

Array<float> weights_of(const Network& network) {
  const std::span<const Strip> rows = network.rows();
  return Array<float>({std::ssize(rows), py::ssize_t{kStrip}}, rows.front().data());
}

// Calls `visit(model, seen, row)` for each row. If it `is_strict`, they must pass the check of
// `game.view_of` too.
void for_each_row(const Loaded& loaded, const NetworkPtr& network, const py::array& views,
                  bool is_strict, const auto& visit) {
  ModelOnViews model(loaded.row_reader(), loaded.model_of(network));
  const std::byte* bytes = loaded.bytes_of(views);
  const py::ssize_t size = views.itemsize();
  for (py::ssize_t row = 0, rows = views.size(); row < rows; ++row, bytes += size) {
    try {
      if (is_strict) Observation::of_row(loaded.engine, bytes);
      visit(model, model.read(bytes), row);
    } catch (const InputError& error) {
      throw InputError("row " + std::to_string(row) + ": " + error.what());
    }
    if (row % 256 == 255 && PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
}

// The lead and the share of the win, for each row.
Array<double> appraise(const Loaded& loaded, const NetworkPtr& network, const py::array& views,
                       bool is_strict) {
  Array<double> worths({views.size(), py::ssize_t{2}});
  double* next = worths.mutable_data();
  for_each_row(loaded, network, views, is_strict,
               [&](ModelOnViews& model, Viewpoint seen, py::ssize_t) {
                 const Worth worth = model.worth(seen);
                 *next++ = worth.lead;
                 *next++ = worth.share;
               });
  return worths;
}

// `policies` is zeroed, and has a row for each view.
void write_policies(const Loaded& loaded, const NetworkPtr& network, const py::array& views,
                    bool is_strict, Array<double>& policies) {
  const py::ssize_t width = loaded.engine->action_count();
  if (!network || !network->has_policy() || policies.size() != views.size() * width) {
    throw InputError("these policies cannot be written");
  }
  double* const first = policies.mutable_data();
  for_each_row(loaded, network, views, is_strict,
               [&](ModelOnViews& model, Viewpoint seen, py::ssize_t row) {
                 model.policy(seen, std::span(first + (row * width), width));
               });
}

NetworkPtr aimed(const Network& network, bool responds, bool for_points) {
  auto copy = std::make_shared<Network>(network);
  copy->set_aim({responds, for_points});
  return copy;
}

// Returns the new network and mean squares, and the error. A network that responds needs a list of
// opponents for each game.
py::tuple stage(const std::vector<std::shared_ptr<Loaded>>& games, const Network& network,
                const Array<float>& mean_squares, std::uint64_t seed, std::int64_t first,
                std::int64_t end, std::int64_t total, float rate, int threads,
                const std::vector<std::vector<py::object>>& opponents) {
  const std::span<const float> squares = items_of(mean_squares);
  if (games.empty() || std::ranges::count(games, nullptr) > 0 || first < 0 || first > end ||
      end > total || threads < 1 || squares.size() != network.rows().size() ||
      opponents.size() != (network.aim().responds ? games.size() : 0)) {
    throw InputError("this is no stage of training");
  }
  Student student{network, {squares.begin(), squares.end()}};
  Course course{.variants = {},
                .seed = seed,
                .games = total,
                .rate = rate,
                .games_at_once = games_at_once(opponents)};
  for (const auto& game : games) {
    game->learner()->check(network);
    if (!network.has_policy() || network.inputs() != game->learner()->facts().inputs) {
      throw InputError("this network lacks some of the game's inputs");
    }
    const std::size_t place = course.variants.size();
    course.variants.push_back({game->engine, game->learner()});
    if (!opponents.empty())
      course.variants.back().opponents = opponents_in(*game, opponents[place]);
  }
  threads = games.front()->engine->info().useful_threads(threads);
  double error = 0;
  without_gil([&] { error = train_stage(student, course, first, end, threads); });
  return py::make_tuple(std::make_shared<Network>(std::move(student.network)),
                        array_of(student.mean_squares), error);
}

}  // namespace

void bind_learning(py::module_& module) {
  py::class_<Network, NetworkPtr>(module, "Network", sealed())
      .def_property_readonly("inputs", &Network::inputs)
      .def_property_readonly("units", &Network::units)
      .def_property_readonly("policy_inputs",
                             [](const Network& self) { return self.policy().inputs; })
      .def_property_readonly("policy_outputs",
                             [](const Network& self) { return self.policy().outputs; })
      .def("aimed", &aimed)
      .def("weights", &weights_of);
  module.def("network", &network_of);
  module.def("new_network", &new_network);
  module.def("features_version",
             [](const Loaded& loaded) { return loaded.learner()->facts().version; });
  module.def("appraise", &appraise);
  module.def("train_stage", &stage);
  module.def("write_policies", &write_policies);
}

}  // namespace playout::bindings
