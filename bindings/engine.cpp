#include "engine.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "run/compiled.hpp"

namespace playout::bindings {
namespace {

py::list describe(const Options& options) {
  constexpr std::array<const char*, 4> kKinds{"integer", "real", "choice", "text"};
  constexpr std::array<const char*, 3> kNeeds{"nothing", "value", "guide"};
  py::list list;
  for (const Option& option : options) {
    const std::vector<std::string_view> choices(option.choices.begin(), option.choices.end());
    list.append(py::dict("name"_a = option.name, "help"_a = option.help,
                         "kind"_a = kKinds[static_cast<int>(option.kind)],
                         "default"_a = from_value(option.fallback), "least"_a = option.least,
                         "most"_a = option.most, "choices"_a = choices,
                         "takes_table"_a = option.read_table != nullptr,
                         "needs"_a = kNeeds[static_cast<int>(option.needs)]));
  }
  return list;
}

py::list catalogue() {
  py::list games;
  for (const GameInfo* game : registered_games()) games.append(describe_game(*game));
  return games;
}

std::shared_ptr<Loaded> load(std::string_view name, py::handle options) {
  const GameInfo* info = named(registered_games(), name, &GameInfo::name);
  return std::make_shared<Loaded>(*info, to_value(options));
}

py::array actions(const Loaded& self) {
  const GameInfo& info = self.engine->info();
  py::array table(dtype_of(info.action_fields, info.action_size),
                  py::array::ShapeContainer{self.engine->action_count()});
  std::memset(table.mutable_data(), 0, table.nbytes());
  for (Action action = 0; action < table.size(); ++action) {
    self.engine->action_info(action, table.mutable_data(action));
  }
  return table;
}

std::vector<std::string> action_names(const Loaded& self) {
  std::vector<std::string> names(self.engine->action_count());
  for (Action action = 0; action < std::ssize(names); ++action) {
    names[action] = self.engine->action_name(action);
  }
  return names;
}

py::dict labels(const Loaded& self) {
  py::dict result;
  for (const Fields* fields :
       {&self.engine->info().view_fields, &self.engine->info().action_fields}) {
    for (const Field& field : *fields) {
      const Names names = field.encoding.labels;
      if (names.empty()) continue;
      result[py::cast(field.name)] = py::tuple(py::cast(std::vector(names.begin(), names.end())));
    }
  }
  return result;
}

py::dict field_shapes(const Loaded& self) {
  py::dict shapes;
  for (const Field& field : self.engine->info().view_fields) {
    shapes[py::cast(field.name)] = field.shape_for(self.engine->players());
  }
  return shapes;
}

py::dict tensor_layout(const Loaded& self) {
  py::dict slices;
  for (const TensorLayout::Slot& slot : self.tensor.slots()) {
    slices[py::cast(slot.name)] = py::slice(slot.begin, slot.end, std::nullopt);
  }
  return slices;
}

Array<float> tensors(const Loaded& self, const py::array& views) {
  const std::byte* first = self.bytes_of(views);
  Array<float> result({views.size(), py::ssize_t{self.tensor.size()}});
  self.tensor.write(first, result.mutable_data(), views.size());
  return result;
}

py::object bot_options(const Loaded& self, std::string_view bot, py::handle given) {
  const Options& options = named(self.engine->info().bots, bot, &BotInfo::name).options;
  return from_value(resolve(options, to_value(given), bot));
}

}  // namespace

py::dict describe_game(const GameInfo& game) {
  py::list bots;
  for (const BotInfo& bot : game.bots) {
    py::list takes;
    if (bot.takes_value) takes.append("value");
    if (bot.takes_prior) takes.append("prior");
    if (bot.takes_rollout) takes.append("rollout");
    bots.append(py::dict("name"_a = bot.name, "summary"_a = bot.summary, "version"_a = bot.version,
                         "options"_a = describe(bot.options), "takes"_a = takes,
                         "needs_value"_a = bot.needs_value, "advises"_a = bot.advises));
  }
  return py::dict("name"_a = game.name, "summary"_a = game.summary,
                  "version"_a = game.rules_version, "options"_a = describe(game.options),
                  "bots"_a = bots);
}

Loaded::Loaded(const GameInfo& info, const Value& given_options)
    : options(resolve(info.options, given_options, info.name)),
      engine(info.make(info, Reader(options))),
      tensor(*engine),
      view_dtype(dtype_of(info.view_fields, info.view_size)) {
  for (const Field& field : info.view_fields) {
    field_numbers[py::cast(field.name)] = &field - info.view_fields.data();
  }
}

py::array Loaded::views_of(std::span<const Viewpoint> seen) const {
  py::array views = new_views(std::ssize(seen));
  auto* view = static_cast<std::byte*>(views.mutable_data());
  for (const auto [state, seat] : seen) {
    engine->observe(state, seat, std::exchange(view, view + views.itemsize()));
  }
  return views;
}

Array<bool> Loaded::mask_of(std::span<const Viewpoint> seen, bool marks_legal) const {
  const py::ssize_t width = engine->action_count();
  Array<bool> mask({std::ssize(seen), width});
  auto* row = static_cast<std::uint8_t*>(std::memset(mask.mutable_data(), 0, mask.nbytes()));
  for (const auto [state, seat] : seen.first(marks_legal ? seen.size() : 0)) {
    engine->mark_legal(state, seat, std::exchange(row, row + width));
  }
  return mask;
}

const std::byte* Loaded::bytes_of(const py::array& views) const {
  const bool is_packed = (views.flags() & py::array::c_style) != 0 &&
                         reinterpret_cast<std::uintptr_t>(views.data()) % 4 == 0;
  if (!views.dtype().equal(view_dtype) || views.ndim() != 1 || !is_packed) {
    throw InputError("views must be a contiguous array of game.view_dtype");
  }
  return static_cast<const std::byte*>(views.data());
}

const std::shared_ptr<const Learner>& Loaded::learner() const {
  if (!learner_) {
    auto made = engine->make_learner();  // a user's rules may let another thread in meanwhile
    if (!learner_) learner_ = std::move(made);
  }
  return learner_;
}

const std::shared_ptr<const RowReader>& Loaded::row_reader() const {
  if (!row_reader_) row_reader_ = std::make_shared<RowReader>(engine);
  return row_reader_;
}

Model Loaded::model_of(std::shared_ptr<const Network> network) const {
  if (!network) throw InputError("this is no network");
  learner()->check(*network);
  return {learner(), std::move(network)};
}

std::shared_ptr<const Loaded> loaded_of(const py::object& game) {
  auto loaded = game.attr("_engine").cast<std::shared_ptr<Loaded>>();
  if (!loaded) throw InputError("this game is not loaded");
  return loaded;
}

void bind_engine(py::module_& module) {
  py::class_<Bot, std::shared_ptr<Bot>>(module, "NativeBot", sealed())
      .def_property_readonly("objective", &Bot::objective)
      .def_property_readonly("is_instant",
                             [](const Bot& self) { return self.policy() != kUnknownPolicy; });
  py::class_<Loaded, std::shared_ptr<Loaded>>(module, "Engine", sealed())
      .def_property_readonly("players", [](const Loaded& self) { return self.engine->players(); })
      .def_readonly("view_dtype", &Loaded::view_dtype)
      .def("options", [](const Loaded& self) { return from_value(self.options); })
      .def("actions", &actions)
      .def("action_names", &action_names)
      .def("labels", &labels)
      .def("field_shapes", &field_shapes)
      .def("tensor_layout", &tensor_layout)
      .def("tensors", &tensors)
      .def("bot_options", &bot_options);
  module.def("catalogue", &catalogue);
  module.def("load", &load);
  module.def("compiled_rules", &compiled_rules);
  module.def("guard_functions", &guard_functions);
  module.def("use_numba", [](std::uintptr_t destroy) {
    use_numba(PyMem_RawFree, pointer_at<void (*)(void*)>(destroy));
  });
  module.attr("MAX_ACTIONS") = kMaxActions;
  module.attr("MAX_SEATS") = kMaxSeats;
}

}  // namespace playout::bindings
