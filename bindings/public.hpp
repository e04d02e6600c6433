// Methods that users call. pybind11 answers a wrong keyword with a page of C++ types, so each gets
// a last overload that takes any call, and says in one line what was expected.
#pragma once

#include <string>
#include <vector>

#include "support.hpp"

namespace playout::bindings {
namespace detail {

inline std::string spelt(const py::arg& parameter) { return parameter.name; }
inline std::string spelt(const py::kw_only& /*marker*/) { return "*"; }
inline std::string spelt(const py::arg_v& parameter) {
  return parameter.name + ("=" + std::string(py::repr(parameter.value)));
}

[[noreturn]] inline void refuse_call(const std::string& name,
                                     const std::vector<std::string>& parameters,
                                     std::size_t positional, const py::kwargs& keywords) {
  py::list given(py::make_tuple("...") * py::int_(std::min<std::size_t>(positional, 9)));
  for (const auto& entry : keywords) given.append(py::str("{!s:.40}=...").format(entry.first));
  const py::object join = py::str(", ").attr("join");
  py::set_error(
      package().input_type_error,
      py::str("{} takes ({}), so ({}) does not fit").format(name, join(parameters), join(given)));
  throw py::error_already_set();
}

template <class Class>
std::string doc_of(Class& type, const char* method, const char* text) {
  return py::str("{}\n{}").format(type.attr(method).attr("__doc__"), text);
}

}  // namespace detail

template <class Class>
void def_public(Class& type, const char* name, const char* doc, auto function,
                const auto&... parameters) {
  type.def(name, function, parameters...);
  const std::string full_doc = detail::doc_of(type, name, doc);
  const std::string owner = py::str(type.attr("__name__"));
  py::options options;
  options.disable_function_signatures();  // the first overload's is in `full_doc`
  type.def(
      name,
      [title = owner + "." + name, spelt = std::vector<std::string>{detail::spelt(parameters)...}](
          py::handle /*self*/, const py::args& positional, const py::kwargs& keywords) {
        detail::refuse_call(title, spelt, positional.size(), keywords);
      },
      full_doc.c_str());
}

// For a method of a final class that bots call at each move, where pybind11 would take longer than
// the bot. `Quick(self, arguments)` answers the usual calls, and returns null to leave one to
// pybind11.
template <auto Quick, class Class>
void add_quick_way(Class& type, const char* name) {
  static const py::handle general = py::object(type.attr(name)).release();
  static const std::string doc = py::str(general.attr("__doc__"));
  constexpr auto kCall = [](PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                            PyObject* keywords) -> PyObject* {
    if (auto* held = held_by<typename Class::type>(self); held != nullptr && keywords == nullptr) {
      PyObject* answer = Quick(*held, std::span(arguments, count));
      if (answer != nullptr || PyErr_Occurred() != nullptr) return answer;
    }
    const auto bound = py::reinterpret_steal<py::object>(PyMethod_New(general.ptr(), self));
    return bound ? PyObject_Vectorcall(bound.ptr(), arguments, count, keywords) : nullptr;
  };
  static PyMethodDef method{name,
                            reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(+kCall)),
                            METH_FASTCALL | METH_KEYWORDS, doc.c_str()};
  type.attr(name) = py::reinterpret_steal<py::object>(
      PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type.ptr()), &method));
}

template <class Class>
void def_public_init(Class& type, auto make, const auto&... parameters) {
  type.def(py::init(make), parameters...);
  const std::string full_doc = detail::doc_of(type, "__init__", "");
  py::options options;
  options.disable_function_signatures();
  type.def(
      py::init([title = std::string(py::str(type.attr("__name__"))),
                spelt = std::vector<std::string>{detail::spelt(parameters)...}](
                   const py::args& positional, const py::kwargs& keywords) -> typename Class::type {
        detail::refuse_call(title, spelt, positional.size(), keywords);
      }),
      full_doc.c_str());
}

}  // namespace playout::bindings
