#include "run/deliberations.hpp"

#include <utility>

#include "batch.hpp"
#include "core/error.hpp"
#include "engine.hpp"
#include "rng.hpp"

namespace playout::bindings {
namespace {

enum Seam { kValue, kPrior, kRollout };

class PyDeliberations {
 public:
  PyDeliberations(py::object game, std::shared_ptr<Bot> bot, Purpose purpose)
      : game_(std::move(game)), loaded_(loaded_of(game_)), all_(std::move(bot), purpose) {}

  void add(const View& view, py::handle rng, std::int64_t deal) {
    all_.add(view.observation, rng_of(rng));
    deals_.push_back(deal);
  }

  void add_rows(py::handle batch, const Array<std::int32_t>& rows) {
    const GameBatch& games = games_of(batch);
    for (const int row : items_of(rows)) {
      all_.add(games.observation(row), games.decision(row).rng);
      deals_.push_back(static_cast<std::int64_t>(games.deal(row)));
    }
  }

  bool gather() {
    bool has_questions = false;
    without_gil([&] { has_questions = all_.gather(); });
    return has_questions;
  }

  Array<std::int32_t> askers(int seam) const {
    return array_of(seam == kValue   ? all_.values().askers
                    : seam == kPrior ? all_.priors().askers
                                     : all_.moves().askers);
  }

  py::array rows(int seam) const { return loaded_->views_of(viewpoints(seam)); }

  Array<bool> mask(int seam) const {
    Array<bool> mask = loaded_->mask_of(viewpoints(seam), seam == kRollout);
    if (seam != kPrior) return mask;
    for (py::ssize_t row = 0; const PriorQuestion& question : all_.priors().questions) {
      bool* const cells = mask.mutable_data(row++);
      for (const Action action : question.legal) cells[action] = true;
    }
    return mask;
  }

  py::list views(int seam) const {
    py::list views;
    for (std::size_t place = 0; const auto [state, seat] : viewpoints(seam)) {
      Observation seen(loaded_->engine, state, seat);
      const Actions legal = seam == kPrior ? all_.priors().questions[place++].legal : seen.legal();
      if (legal.size() < seen.legal().size()) seen = seen.offering({legal.begin(), legal.end()});
      views.append(View{game_, loaded_, std::move(seen)});
    }
    return views;
  }

  // Of the rollout's questions.
  std::vector<Rng> rngs() const {
    std::vector<Rng> rngs;
    for (const MoveQuestion& question : all_.moves().questions) rngs.push_back(question.rng);
    return rngs;
  }

  BatchRng batch_rng(const Array<std::int64_t>& places) const {
    BatchRng rngs;
    for (const std::int64_t place : items_of(places)) {
      rngs.rows.push_back(all_.moves().questions.at(place).rng);
      rngs.deals.push_back(deals_[all_.moves().askers[place]]);
    }
    return rngs;
  }

  std::vector<int> answer_values(const Array<double>& leads) {
    return all_.answer_values(items_of(leads));
  }

  std::vector<int> answer_priors(const Array<double>& weights, bool is_by_id) {
    if (weights.ndim() != 2) throw InputError("give a row of weights for each question");
    return all_.answer_priors(items_of(weights), weights.shape(1), is_by_id);
  }

  std::vector<int> answer_moves(const Array<std::int64_t>& actions) {
    return all_.answer_moves(items_of(actions));
  }

  // Makes each choice in its row of the batch, unless its decision was dropped.
  void submit(py::handle batch, const Array<std::int32_t>& rows) const {
    GameBatch& games = games_of(batch);
    for (std::size_t index = 0; const int row : items_of(rows)) {
      const Deliberations::Decision& decision = all_.decisions().at(index++);
      if (decision.choice != kNoAction) games.submit(row, decision.choice, decision.advice);
    }
  }

  Array<Action> choices() const {
    std::vector<Action> choices;
    for (const auto& decision : all_.decisions()) choices.push_back(decision.choice);
    return array_of(choices);
  }

  // Of the first decision. `rng` is moved on to where it has left its generator.
  py::list conclude(py::handle rng) const {
    const Deliberations::Decision& decision = all_.decisions().at(0);
    rng_of(rng) = decision.rng;
    return from_advice(decision.advice);
  }

 private:
  std::vector<Viewpoint> viewpoints(int seam) const {
    const auto of = [](const auto& asked) {
      return std::vector<Viewpoint>(asked.questions.begin(), asked.questions.end());
    };
    return seam == kValue   ? of(all_.values())
           : seam == kPrior ? of(all_.priors())
                            : of(all_.moves());
  }

  py::object game_;
  std::shared_ptr<const Loaded> loaded_;
  Deliberations all_;
  std::vector<std::int64_t> deals_;  // by decision
};

}  // namespace

void bind_deliberations(py::module_& module) {
  py::class_<PyDeliberations>(module, "Deliberations", sealed())
      .def("add", &PyDeliberations::add)
      .def("gather", &PyDeliberations::gather)
      .def("askers", &PyDeliberations::askers)
      .def("rows", &PyDeliberations::rows)
      .def("mask", &PyDeliberations::mask)
      .def("views", &PyDeliberations::views)
      .def("rngs", &PyDeliberations::rngs)
      .def("batch_rng", &PyDeliberations::batch_rng)
      .def("answer_values", &PyDeliberations::answer_values)
      .def("answer_priors", &PyDeliberations::answer_priors)
      .def("answer_moves", &PyDeliberations::answer_moves)
      .def("submit", &PyDeliberations::submit)
      .def("choices", &PyDeliberations::choices)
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
