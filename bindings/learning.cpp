// Networks, and their training.
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine.hpp"
#include "learn/training.hpp"
#include "run/model_bot.hpp"

namespace playout::bindings {
namespace {

using NetworkPtr = std::shared_ptr<Network>;  // which nothing changes once Python has it

NetworkPtr network_of(int inputs, int units, const Array<float>& weights) {
  auto network = std::make_shared<Network>(inputs, units);
  const auto bytes = std::as_writable_bytes(network->rows());
  if (weights.nbytes() != std::ssize(bytes)) {
    throw InputError("its " + std::to_string(weights.size()) + " weights do not fit its shape");
  }
  std::memcpy(bytes.data(), weights.data(), bytes.size());
  if (!network->is_bounded()) throw InputError("some of its weights are out of range");
  return network;
}

NetworkPtr new_network(const Loaded& loaded, int units, std::uint64_t seed) {
  auto network = std::make_shared<Network>(loaded.engine->make_learner()->inputs(), units);
  network->randomise(seed);
  return network;
}

Array<float> weights_of(const Network& network) {
  const std::span<const Strip> rows = network.rows();
  return Array<float>({std::ssize(rows), py::ssize_t{kStrip}}, rows.front().data());
}

Observation observation_in(const Loaded& loaded, const std::byte* rows, py::ssize_t row) {
  try {
    return Observation::of_row(loaded.engine, rows + (row * loaded.engine->info().view_size));
  } catch (const InputError& error) {
    throw InputError("row " + std::to_string(row) + ": " + error.what());
  }
}

// The lead and the share of the win, for each row.
Array<double> appraise(const Loaded& loaded, const Network& network, const py::array& views) {
  const Engine& engine = *loaded.engine;
  const auto learner = learner_for(engine, network);
  const std::byte* rows = loaded.bytes_of(views);
  Array<double> worths({views.size(), py::ssize_t{2}});
  constexpr py::ssize_t kAtOnce = 256;
  Storage states(engine.info().state_size, kAtOnce);
  std::array<Worth, kAtOnce> found;
  for (py::ssize_t row = 0; row < views.size();) {
    std::vector<Viewpoint> questions;
    const py::ssize_t first = row;
    for (; row < std::min(views.size(), first + kAtOnce); ++row) {
      const Observation seen = observation_in(loaded, rows, row);
      Rng rng;  // the features read nothing that it decides
      engine.sample(seen.view(), rng, states.at(row - first));
      questions.push_back({states.at(row - first), seen.seat()});
    }
    learner->appraise(network, questions, std::span(found).first(questions.size()));
    for (py::ssize_t done = first; done < row; ++done) {
      worths.mutable_at(done, 0) = found[done - first].lead;
      worths.mutable_at(done, 1) = found[done - first].share;
    }
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return worths;
}

// Returns the new network and mean squares, and the error.
py::tuple stage(const std::vector<std::shared_ptr<Loaded>>& games, const Network& network,
                const Array<float>& mean_squares, std::uint64_t seed, std::int64_t first,
                std::int64_t end, std::int64_t total, float rate, int threads) {
  const std::span<const float> squares = items_of(mean_squares);
  if (games.empty() || std::ranges::count(games, nullptr) > 0 || first < 0 || first > end ||
      end > total || threads < 1 || squares.size() != network.rows().size()) {
    throw InputError("this is no stage of training");
  }
  Student student{network, {squares.begin(), squares.end()}};
  Course course{.learners = {}, .seed = seed, .games = total, .rate = rate};
  for (const auto& game : games) course.learners.push_back(learner_for(*game->engine, network));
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
      .def("weights", &weights_of);
  module.def("network", &network_of);
  module.def("new_network", &new_network);
  module.def("features_version", [](const Loaded& loaded) {
    return loaded.engine->make_learner()->features_version();
  });
  module.def("appraise", &appraise);
  module.def("train_stage", &stage);
  module.def("model_value", [](NetworkPtr network) {
    return Valuation{.is_given = true, .network = std::move(network)};
  });
}

}  // namespace playout::bindings
