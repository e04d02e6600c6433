#include "run/deliberations.hpp"

#include <utility>

#include "batch.hpp"
#include "engine.hpp"
#include "rng.hpp"

namespace playout::bindings {
namespace {

class PyDeliberations {
 public:
  PyDeliberations(py::object game, std::shared_ptr<Bot> bot, Purpose purpose)
      : game_(std::move(game)), loaded_(loaded_of(game_)), all_(std::move(bot), purpose) {}

  void add(const View& view, py::handle rng) { all_.add(view.observation, rng_of(rng)); }

  void add_rows(py::handle batch, const Array<std::int32_t>& rows) {
    const GameBatch& games = games_of(batch);
    for (const int row : items_of(rows)) all_.add(games.observation(row), games.decision(row).rng);
  }

  Array<std::int32_t> gather() {
    without_gil([this] { all_.gather(); });
    return array_of(all_.askers());
  }

  // New for each call, so the function may keep them.
  py::array rows() const {
    py::array views = loaded_->new_views(std::ssize(all_.questions()));
    for (py::ssize_t row = 0; const auto [state, seat] : all_.questions()) {
      loaded_->engine->observe(state, seat, views.mutable_data(row++));
    }
    return views;
  }

  py::list views() const {
    py::list views;
    for (const auto [state, seat] : all_.questions()) {
      views.append(View{game_, loaded_, {loaded_->engine, state, seat}});
    }
    return views;
  }

  void answer(const Array<double>& values) { all_.answer(items_of(values)); }

  // Makes each choice in its row of the batch, unless its decision was dropped.
  void submit(py::handle batch, const Array<std::int32_t>& rows) const {
    GameBatch& games = games_of(batch);
    for (std::size_t index = 0; const int row : items_of(rows)) {
      const Deliberations::Decision& decision = all_.decisions().at(index++);
      if (decision.choice != kNoAction) games.submit(row, decision.choice, decision.advice);
    }
  }

  Action choice() const { return all_.decisions().at(0).choice; }

  // Of the first decision. `rng` is moved on to where it has left its generator.
  py::list conclude(py::handle rng) const {
    const Deliberations::Decision& decision = all_.decisions().at(0);
    rng_of(rng) = decision.rng;
    return from_advice(decision.advice);
  }

 private:
  py::object game_;
  std::shared_ptr<const Loaded> loaded_;
  Deliberations all_;
};

}  // namespace

void bind_deliberations(py::module_& module) {
  py::class_<PyDeliberations>(module, "Deliberations", sealed())
      .def("add", &PyDeliberations::add)
      .def("gather", &PyDeliberations::gather)
      .def("rows", &PyDeliberations::rows)
      .def("views", &PyDeliberations::views)
      .def("answer", &PyDeliberations::answer)
      .def("submit", &PyDeliberations::submit)
      .def("choice", &PyDeliberations::choice)
      .def("conclude", &PyDeliberations::conclude);
  module.def("deliberations",
             [](const py::object& game, std::shared_ptr<Bot> bot, bool for_advice) {
               return std::make_unique<PyDeliberations>(
                   game, std::move(bot), for_advice ? Purpose::kAdvice : Purpose::kMove);
             });
  module.def("deliberations_in", [](const py::object& game, std::shared_ptr<Bot> bot,
                                    py::handle batch, const Array<std::int32_t>& rows) {
    const Purpose purpose = games_of(batch).is_recording() ? Purpose::kMoveAloud : Purpose::kMove;
    auto all = std::make_unique<PyDeliberations>(game, std::move(bot), purpose);
    all->add_rows(batch, rows);
    return all;
  });
}

}  // namespace playout::bindings
