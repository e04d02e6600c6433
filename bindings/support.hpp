// What all bindings share: strict conversions, and long calls that release the GIL.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/advice.hpp"
#include "core/fields.hpp"
#include "core/interrupt.hpp"
#include "core/value.hpp"

namespace playout::bindings {

namespace py = pybind11;
using py::literals::operator""_a;  // NOLINT(misc-unused-using-decls)

template <class Item>
using Array = py::array_t<Item, py::array::c_style>;

// What the Python package hands over when it is imported. The bindings import nothing from it.
struct Package {
  py::handle input_error;
  py::handle input_type_error;
  py::handle rules_error;
  py::handle seed_or_new;  // checks a seed, or draws one for None
  py::handle shown;        // a short repr
  py::handle is_main_thread;
  py::handle parts_of_choice;  // of a playout.Choice, and None for anything else
};
Package& package();

// Use this to call a function that is written in Python, where the thread may lose the GIL.
template <class... Arguments>
py::object call(py::handle function, Arguments&&... arguments) {
  const py::tuple packed = py::make_tuple(std::forward<Arguments>(arguments)...);
  PyObject* answer =
      safe_at_exit([&] { return PyObject_CallObject(function.ptr(), packed.ptr()); });
  if (answer == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(answer);
}

// A RulesError that the engine has met, and not one that a bot has made up.
bool is_from_rules(const py::error_already_set& error);
void set_error(py::handle type, const std::string& message);
[[noreturn]] void raise_type_error(const std::string& message);

// An int or a NumPy integer that fits; never a bool or a float.
std::optional<std::int64_t> as_integer(py::handle object);
std::int64_t integer(py::handle object, const char* name, std::int64_t least, std::int64_t most);
int any_int(py::handle object, const char* name);
bool flag(py::handle object, const char* name);

Value to_value(py::handle object);
py::object from_value(const Value& value);

// A tuple for each opinion, as `_Opinion` in the stub has it.
py::list from_advice(const Advice& advice);

py::list list_of_actions(Actions actions);

py::dtype dtype_of(Fields fields, std::size_t size);

template <class Item>
Array<Item> array_of(const std::vector<Item>& items) {
  return Array<Item>(static_cast<py::ssize_t>(items.size()), items.data());
}

template <class Item>
std::span<const Item> items_of(const Array<Item>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// Runs `work` without the GIL. About every 50 ms, one of its checkpoints takes the GIL back to
// look for Ctrl-C and to call `report`, if there is one.
void without_gil(const std::function<void()>& work, const std::function<void()>& report = {});

// Holds the GIL, whether its thread had it or not.
struct Gil {
  Gil() = default;
  Gil(const Gil&) = delete;
  Gil& operator=(const Gil&) = delete;
  ~Gil() { PyGILState_Release(state); }

  PyGILState_STATE state = safe_at_exit(PyGILState_Ensure);
};

// The C++ object in an instance of a final class, without pybind11's search for the type. Null if
// it has not been initialised.
template <class Held>
Held* held_by(PyObject* self) {
  auto* instance = reinterpret_cast<py::detail::instance*>(self);
  const bool is_there = instance->simple_layout && instance->simple_holder_constructed;
  return is_there ? static_cast<Held*>(instance->simple_value_holder[0]) : nullptr;
}

// For a class whose objects only C++ may make: `cls.__new__(cls)` would give raw memory.
void seal(PyHeapTypeObject* type);
inline py::custom_type_setup sealed() { return py::custom_type_setup(seal); }

void bind_rng(py::module_& module);
void bind_engine(py::module_& module);
void bind_foreign(py::module_& module);
void bind_state(py::module_& module);
void bind_view(py::module_& module);
void bind_run(py::module_& module);
void bind_batch(py::module_& module);
void bind_per_move(py::module_& module);
void bind_programs(py::module_& module);
void bind_moves(py::module_& module);
void bind_judging(py::module_& module);
void bind_rows(py::module_& module);
void bind_deliberations(py::module_& module);
void bind_guides(py::module_& module);
void bind_learning(py::module_& module);
void bind_balance(py::module_& module);
void bind_tree(py::module_& module);
void bind_episodes(py::module_& module);
void bind_games(py::module_& module);

}  // namespace playout::bindings
