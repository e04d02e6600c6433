// The guides of built-in bots, and what compiled code may call.
#include <map>
#include <utility>
#include <variant>

#include "core/error.hpp"
#include "engine.hpp"
#include "run/callees.hpp"
#include "run/compiled.hpp"
#include "run/guided_bots.hpp"

namespace playout::bindings {
namespace {

struct Guide {
  std::variant<Outside, Model, CompiledValue, CompiledPrior, std::shared_ptr<const Bot>> form;
};

FieldSet fields_named(const Loaded& self, const std::vector<std::string>& names) {
  const GameInfo& info = self.engine->info();
  Fields fields;
  for (const std::string& name : names)
    fields.push_back(named(info.view_fields, name, &Field::name));
  return {fields, info.view_size};
}

template <class Compiled>
Guide compiled_guide(const Loaded& self, std::uintptr_t function, std::uintptr_t options,
                     const std::vector<std::string>& reads) {
  return {Compiled{pointer_at<decltype(Compiled::function)>(function),
                   pointer_at<const void*>(options), fields_named(self, reads)}};
}

std::shared_ptr<Bot> make_compiled_bot(const Loaded& self, std::uintptr_t function,
                                       std::uintptr_t options,
                                       const std::vector<std::string>& reads, bool reads_legal) {
  return compiled_bot(self.engine,
                      {pointer_at<BotFunction>(function), pointer_at<const void*>(options),
                       fields_named(self, reads), reads_legal});
}

template <class Forms>
void take(const std::optional<Guide>& given, Forms& place) {
  if (!given) return;
  std::visit(
      [&](const auto& form) {
        if constexpr (std::is_constructible_v<Forms, decltype(form)>) {
          place = form;
        } else {
          throw InputError("a guide is in the wrong place");
        }
      },
      given->form);
}

std::shared_ptr<Bot> built_in_bot(const Loaded& self, std::string_view name, py::handle given,
                                  const std::optional<Guide>& value,
                                  const std::optional<Guide>& prior,
                                  const std::optional<Guide>& rollout) {
  const BotInfo& info = named(self.engine->info().bots, name, &BotInfo::name);
  const Value options = resolve(info.options, to_value(given), name);
  GivenGuides guides;
  take(value, guides.value);
  take(prior, guides.prior);
  take(rollout, guides.rollout);
  if (const auto* model = std::get_if<Model>(&guides.prior);
      model && !model->network->has_policy()) {
    throw InputError("the model has no policy");
  }
  std::shared_ptr<Bot> bot;
  without_gil([&] { bot = make_bot(self.engine, info, Reader(options), guides); });
  return bot;
}

Callees callees_of(const Loaded& loaded,
                   const std::map<std::int64_t, std::shared_ptr<Network>>& networks,
                   std::map<std::int64_t, std::shared_ptr<Bot>> bots) {
  Callees callees{loaded.engine, loaded.row_reader(), {}, std::move(bots)};
  for (const auto& [number, network] : networks) callees.models[number] = loaded.model_of(network);
  return callees;
}

}  // namespace

void bind_guides(py::module_& module) {
  const py::class_<Guide> guide(module, "Guide", sealed());
  py::class_<Callees>(module, "Callees", sealed())
      .def_property_readonly(
          "address", [](const Callees& self) { return reinterpret_cast<std::intptr_t>(&self); });
  module.def("outside_guide", [] { return Guide{Outside()}; });
  module.def("model_guide", [](const Loaded& loaded, const std::shared_ptr<Network>& network) {
    return Guide{loaded.model_of(network)};
  });
  module.def(
      "bot_guide", [](std::shared_ptr<Bot> bot) { return Guide{std::move(bot)}; },
      "bot"_a.none(false), py::pos_only());
  module.def("compiled_value", &compiled_guide<CompiledValue>);
  module.def("compiled_prior", &compiled_guide<CompiledPrior>);
  module.def("compiled_bot", &make_compiled_bot);
  module.def("built_in_bot", &built_in_bot);
  module.def("callees", &callees_of);
  module.def("callee_functions", &callee_functions);
}

}  // namespace playout::bindings
