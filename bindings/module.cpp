#include "core/cpu_path.hpp"
#include "core/error.hpp"
#include "support.hpp"

namespace playout::bindings {
namespace {

// The cause is a RulesError, which takes note of where it arose, or else Ctrl-C or the like.
void raise_cause(const RulesFailure& failure) {
  try {
    std::rethrow_exception(failure.cause);
  } catch (py::error_already_set& error) {
    if (error.matches(package().rules_error)) {
      const auto& deal = failure.deal;
      error.value().attr("_locate")(
          from_value(failure.position),
          deal ? py::object(py::make_tuple(deal->seed, deal->index, deal->rotation)) : py::none());
    }
    error.restore();
  }
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const RulesFailure& failure) {
    raise_cause(failure);
  } catch (const InputError& error) {
    set_error(package().input_error, error.what());
  }
}

// The references are never given back: a daemon thread may need them while Python shuts down.
void connect(py::type input_error, py::type input_type_error, py::type rules_error,
             py::function seed_or_new, py::function shown, py::function is_main_thread,
             py::function parts_of_choice) {
  package() = {input_error.release(),    input_type_error.release(),
               rules_error.release(),    seed_or_new.release(),
               shown.release(),          is_main_thread.release(),
               parts_of_choice.release()};
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  set_usual_check([] {
    if (PyGILState_Check() != 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
  module.attr("CPU_PATHS") = std::vector(usable_paths().begin(), usable_paths().end());
  module.def("choose_cpu_path", &choose_path);
  module.def("chosen_cpu_path", &chosen_path);
  module.def("connect", &connect);
#ifdef __clang__
  module.attr("compiler") = __VERSION__;
#else
  module.attr("compiler") = "GCC " __VERSION__;
#endif
  bind_rng(module);
  bind_engine(module);
  bind_foreign(module);
  bind_view(module);
  bind_state(module);
  bind_run(module);
  bind_batch(module);
  bind_per_move(module);
  bind_programs(module);
  bind_moves(module);
  bind_judging(module);
  bind_rows(module);
  bind_deliberations(module);
  bind_learning(module);
  bind_guides(module);
  bind_balance(module);
  bind_tree(module);
  bind_episodes(module);
  bind_games(module);
}

}  // namespace playout::bindings
