#include <cstring>

#include "core/error.hpp"
#include "engine.hpp"
#include "rng.hpp"

namespace playout::bindings {
namespace {

constexpr int kMaxPlayouts = 1'000'000'000;

// A scalar is a Python int, which cannot wrap. An array is a copy, which the bot may keep or spoil.
py::object field_value(const View& view, py::handle number) {
  const Engine& engine = view.observation.engine();
  const Field& field = engine.info().view_fields[PyLong_AsSize_t(number.ptr())];
  const void* data = static_cast<const std::byte*>(view.observation.view()) + field.offset;
  if (field.shape.empty()) {
    return py::int_(field.is_byte ? *static_cast<const std::uint8_t*>(data)
                                  : *static_cast<const std::int32_t*>(data));
  }
  py::array copy(field.is_byte ? py::dtype::of<std::uint8_t>() : py::dtype::of<std::int32_t>(),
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
    // View is final and sealed, so its object is known without pybind11's search for the type.
    const auto& view =
        *reinterpret_cast<py::detail::instance*>(self)->get_value_and_holder().value_ptr<View>();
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

py::object get_item(const View& view, const py::str& name) {
  if (!view.loaded->field_numbers.contains(name)) throw py::key_error(no_such_field(view, name));
  return field_value(view, view.loaded->field_numbers[name]);
}

py::object sample(const View& view, py::handle rng) {
  return view.game.attr("_state")(view.observation.sample(rng_of(rng)));
}

py::array after(const View& view, py::handle rng) {
  py::array views = view.loaded->new_views(std::ssize(view.observation.legal()));
  view.observation.after(rng_of(rng), static_cast<std::byte*>(views.mutable_data()));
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

Array<double> evaluate(const View& view, py::handle playouts, const py::object& rng) {
  const auto count = static_cast<int>(integer(playouts, "playouts", 1, kMaxPlayouts));
  const py::object source = rng.is_none() ? py::type::of<Rng>()() : rng;
  return array_of(drawing_without_gil(
      source, [&](Rng& copy) { return view.observation.evaluate(count, copy); }));
}

Action ask(const View& view, const Bot& bot, const py::iterable& legal, py::handle rng) {
  std::vector<Action> among;
  for (const py::handle action : legal) {
    if (among.size() == kMaxActions) throw InputError("legal lists more actions than a game has");
    among.push_back(any_int(action, "a legal action"));
  }
  return drawing_without_gil(rng,
                             [&](Rng& copy) { return view.observation.ask(bot, among, copy); });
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
  view.attr("__module__") = "playout";
  view.def_readonly("game", &View::game, "The game that is being played.")
      .def_property_readonly(
          "legal", [](const View& self) { return self.observation.legal(); },
          "The seat's legal actions, ascending; empty if it is not to act.")
      .def("sample", &sample, "rng"_a, "A full state that agrees with the view, with fresh chance.")
      .def("after", &after, "rng"_a, "A structured array: my view after each legal action.")
      .def("evaluate", &evaluate, "playouts"_a = 1000, "rng"_a = py::none(),
           "The win share of each legal action, from this many random games for each. "
           "Without rng, a seed is drawn, and the answer cannot be repeated.")
      .def("tensor", &tensor, "The view as float32 from -1 to 1, laid out as game.tensor_layout.")
      .def("_ask", &ask)
      .def("_array", &as_array)
      .def("__getitem__", &get_item)
      .def("__dir__", &directory)
      .def(
          "__eq__",
          [](const View& self, const View& other) {
            return self.game.equal(other.game) &&
                   self.observation.has_same_bytes(other.observation);
          },
          py::is_operator())
      .def("__hash__", [](const View& self) { return py::hash(as_array(self).attr("tobytes")()); })
      .def("__str__", [](const View& self) { return self.observation.render(); })
      .def("__repr__", [](const View& self) {
        return py::str("<playout.View of {}, seat {}>").format(self.game, get_item(self, "seat"));
      });
}

}  // namespace playout::bindings
