#include "core/error.hpp"
#include "support.hpp"

namespace playout::bindings {
namespace {

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set_error("InputError", error.what());
  }
}

}  // namespace

PYBIND11_MODULE(PLAYOUT_MODULE, module) {
  py::register_local_exception_translator(translate);
  module.attr("cpu_path") = PLAYOUT_PATH;
#ifdef __clang__
  module.attr("compiler") = __VERSION__;
#else
  module.attr("compiler") = "GCC " __VERSION__;
#endif
  bind_rng(module);
  bind_engine(module);
  bind_view(module);
  bind_state(module);
  bind_run(module);
  bind_batch(module);
  bind_episodes(module);
  bind_gops_solver(module);
}

}  // namespace playout::bindings
