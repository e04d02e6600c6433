#include <cstring>

#include "core/error.hpp"
#include "engine.hpp"
#include "public.hpp"
#include "rng.hpp"

namespace playout::bindings {
namespace {

// A scalar is a Python int, which cannot wrap. An array is a copy, which the bot may keep or spoil.
py::object field_value(const View& view, py::handle number) {
  const Engine& engine = view.observation.engine();
  const Field& field = engine.info().view_fields[PyLong_AsSize_t(number.ptr())];
  const void* data = static_cast<const std::byte*>(view.observation.view()) + field.offset;
  if (field.shape.empty()) {
    return py::int_(field.is_byte ? *static_cast<const std::int8_t*>(data)
                                  : *static_cast<const std::int32_t*>(data));
  }
  py::array copy(field.is_byte ? py::dtype::of<std::int8_t>() : py::dtype::of<std::int32_t>(),
                 field.shape_for(engine.players()));
  std::memcpy(copy.mutable_data(), data, copy.nbytes());
  return copy;
}

std::string no_such_field(const View& view, py::handle name) {
  return py::str("a view of {} has no field {!r}; its fields are {}")
      .format(view.observation.engine().info().name, name,
              py::str(", ").attr("join")(view.loaded->field_numbers));
}

// Fields are looked up first: `__getattr__` would run only after a costly AttributeError.
PyObject* get_attribute(PyObject* self, PyObject* name) {
  try {
    const View& view = *held_by<View>(self);
    if (PyObject* number = PyDict_GetItem(view.loaded->field_numbers.ptr(), name)) {
      return field_value(view, number).release().ptr();
    }
    if (PyObject* found = PyObject_GenericGetAttr(self, name)) return found;
    if (PyErr_ExceptionMatches(PyExc_AttributeError) == 0) return nullptr;
    PyErr_Clear();
    py::set_error(PyExc_AttributeError, no_such_field(view, name).c_str());
  } catch (py::error_already_set& error) {
    error.restore();
  } catch (const std::exception& error) {
    py::set_error(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

py::object get_item(const View& view, const py::object& name) {
  if (!py::isinstance<py::str>(name) || !view.loaded->field_numbers.contains(name))
    throw py::key_error(no_such_field(view, name));
  return field_value(view, view.loaded->field_numbers[name]);
}

py::object sample(const View& view, py::handle rng) {
  return call(view.game.attr("_state"), view.observation.sample(rng_of(rng)));
}

std::vector<Action> actions_in(py::handle actions) {
  if (!py::isinstance<py::iterable>(actions)) {
    raise_type_error("actions must be a list of legal actions, not " +
                     call(package().shown, actions).cast<std::string>());
  }
  std::vector<Action> listed;
  for (const py::handle action : actions) {
    if (listed.size() == kMaxActions) throw InputError("give at most 4,096 actions");
    listed.push_back(any_int(action, "an action"));
  }
  return listed;
}

View offering(const View& view, py::handle actions) {
  if (actions.is_none()) return view;
  return {view.game, view.loaded, view.observation.offering(actions_in(actions))};
}

py::array after(const View& view, py::handle rng, py::handle actions, py::handle whole_turn,
                py::handle luck) {
  if (!actions.is_none()) return after(offering(view, actions), rng, py::none(), whole_turn, luck);
  py::array views = view.loaded->new_views(std::ssize(view.observation.legal()));
  view.observation.after({flag(whole_turn, "whole_turn"), flag(luck, "luck")}, rng_of(rng),
                         views.mutable_data());
  return views;
}

// Works on a copy of the generator, which another thread could touch while the GIL is released.
template <class Work>
auto drawing_without_gil(py::handle rng, const Work& work) {
  Rng copy = rng_of(rng);
  decltype(work(copy)) result{};
  without_gil([&] { result = work(copy); });
  rng_of(rng) = copy;
  return result;
}

py::object evaluate(const View& view, py::handle playouts, const py::object& rng, py::handle bots,
                    py::handle actions) {
  const auto count = static_cast<int>(integer(playouts, "playouts", 1, Observation::kMostPlayouts));
  const py::object source = rng.is_none() ? py::type::of<Rng>()() : rng;
  const View offered = offering(view, actions);
  if (!py::isinstance<py::str>(bots) || !bots.equal(py::str("random"))) {
    rng_of(source);
    return call(view.game.attr("_rollouts"), offered, bots, count, source);
  }
  return array_of(drawing_without_gil(
      source, [&](Rng& copy) { return offered.observation.evaluate(count, copy); }));
}

Action ask(const View& view, const Bot& bot, py::handle rng) {
  return drawing_without_gil(rng, [&](Rng& copy) { return view.observation.ask(bot, copy); });
}

py::list advice(const View& view, const Bot& bot, py::handle rng) {
  return from_advice(
      drawing_without_gil(rng, [&](Rng& copy) { return view.observation.advice(bot, copy); }));
}

Array<float> tensor(const View& view) {
  Array<float> result(view.loaded->tensor.size());
  view.loaded->tensor.write(view.observation.view(), result.mutable_data());
  return result;
}

py::array as_array(const View& view) {
  py::array views = view.loaded->new_views(1);
  std::memcpy(views.mutable_data(), view.observation.view(), views.nbytes());
  return views;
}

py::dict to_dict(const View& view) {
  py::dict fields;
  for (const auto [name, number] : view.loaded->field_numbers) {
    const py::object value = field_value(view, number);
    fields[name] = py::isinstance<py::array>(value) ? value.attr("tolist")() : value;
  }
  return fields;
}

py::list directory(const py::object& self) {
  py::list names(self.cast<const View&>().loaded->field_numbers);
  names.attr("extend")(
      py::handle(reinterpret_cast<PyObject*>(&PyBaseObject_Type)).attr("__dir__")(self));
  return names;
}

}  // namespace

void bind_view(py::module_& module) {
  const py::custom_type_setup setup([](PyHeapTypeObject* type) {
    seal(type);
    type->ht_type.tp_getattro = get_attribute;
  });
  py::class_<View> view(module, "View", py::is_final(), setup,
                        "What one seat may know. Its fields are listed on the game's page.");
  def_public(view, "sample", "A full state that agrees with the view, with fresh chance.", &sample,
             "rng"_a);
  def_public(view, "after",
             "A structured array: my view after each of the actions, or else each legal one. "
             "Each turn is first played to its end, unless whole_turn is false. "
             "With luck=False it stops before any draw, which is what a model judges.",
             &after, "rng"_a, "actions"_a = py::none(), "whole_turn"_a = true, py::kw_only(),
             "luck"_a = true);
  def_public(view, "evaluate",
             "The win share of each of the actions, or else each legal one, from this many games "
             "between the bots. "
             "Without rng, a seed is drawn, and the answer cannot be repeated.",
             &evaluate, "playouts"_a = 1000, "rng"_a = py::none(), py::kw_only(),
             "bots"_a = "random", "actions"_a = py::none());
  def_public(view, "tensor", "The view as float32 from -1 to 1, laid out as game.tensor_layout.",
             &tensor);
  def_public(view, "row", "The view as one row of game.view_dtype; game.view_of is the way back.",
             [](const View& self) -> py::object { return as_array(self)[py::int_(0)]; });
  def_public(view, "to_dict", "The fields as ints and lists, which JSON can hold.", &to_dict);
  view.def_readonly("game", &View::game, "The game that is being played.")
      .def_property_readonly(
          "legal", [](const View& self) { return self.observation.legal(); },
          "The seat's legal actions, ascending, or the part of them that a bot was offered; empty "
          "if it is not to act.")
      .def("_offering", &offering)
      .def("_ask", &ask)
      .def("_advice", &advice)
      .def("_array", &as_array)
      .def("__getitem__", &get_item)
      .def("__dir__", &directory)
      .def(
          "__eq__",
          [](const View& self, const View& other) {
            return self.game.equal(other.game) && self.observation == other.observation;
          },
          py::is_operator())
      .def("__hash__", [](const View& self) { return py::hash(as_array(self).attr("tobytes")()); })
      .def("__str__", [](const View& self) { return self.observation.render(); })
      .def("_repr_pretty_",  // for notebooks
           [](const View& self, const py::object& printer, bool /*is_cycle*/) {
             printer.attr("text")(self.observation.render());
           })
      .def("__repr__", [](const View& self) {
        return py::str("<playout.View of {}, seat {}>").format(self.game, self.observation.seat());
      });
}

}  // namespace playout::bindings
