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
