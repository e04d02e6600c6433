// The experiments of a balance study.
#include "batch.hpp"
#include "engine.hpp"
#include "run/survey.hpp"

namespace playout::bindings {
namespace {

using NetworkPtr = std::shared_ptr<Network>;

void begin_experiment(py::handle batch, const Loaded& loaded, double slips, int first_moves,
                      int patience, std::vector<bool> withheld, std::vector<int> kinds,
                      const NetworkPtr& judge, std::uint64_t judged_deals) {
  GameBatch& games = games_of(batch);
  if (&games.engine() != loaded.engine.get()) throw InputError("the batch is of another game");
  games.experiment({slips, first_moves, patience, std::move(withheld), std::move(kinds),
                    judge ? std::optional(loaded.model_of(judge)) : std::nullopt, judged_deals});
}

py::tuple from_specimen(const Specimen& one) {
  py::list moves;
  for (const CountedMove move : one.moves)
    moves.append(py::make_tuple(int{move.seat}, move.action));
  return py::make_tuple(one.merit, one.deal, moves);
}

py::dict take_census(py::handle batch) {
  const Census census = games_of(batch).take_census();
  constexpr py::ssize_t kColumns = sizeof(Usage) / sizeof(std::int64_t);
  const Array<std::int64_t> usage({std::ssize(census.usage), kColumns},
                                  reinterpret_cast<const std::int64_t*>(census.usage.data()));
  py::list specimens;
  for (const Specimen& one : census.specimens) specimens.append(from_specimen(one));
  return py::dict("lengths"_a = census.lengths, "margins"_a = census.margins,
                  "stalled"_a = census.stalled, "choices"_a = census.choices, "usage"_a = usage,
                  "judged"_a = census.judged, "favourites"_a = census.favourites,
                  "specimens"_a = specimens);
}

py::dict survey(const Loaded& loaded) {
  Survey found;
  without_gil([&] { found = survey_of(*loaded.engine); });
  return py::dict("mean_moves"_a = found.mean_moves, "most_moves"_a = found.most_moves,
                  "ways_of_luck"_a = found.ways_of_luck, "has_draws"_a = found.has_draws,
                  "scores_cancel"_a = found.scores_cancel);
}

double work_of(const Loaded& loaded, const NetworkPtr& network) {
  if (!network || !network->has_policy()) throw InputError("this network cannot be trained");
  const Model model = loaded.model_of(network);
  double work = 0;
  without_gil([&] { work = training_work(*loaded.engine, model); });
  return work;
}

}  // namespace

void bind_balance(py::module_& module) {
  module.attr("STAGES") = Census::kStages;
  module.attr("WHOLE_CHANCE") = Usage::kWholeChance;
  module.def("begin_experiment", &begin_experiment);
  module.def("take_census", &take_census);
  module.def("survey", &survey);
  module.def("training_work", &work_of);
}

}  // namespace playout::bindings
