#include "support.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <limits>
#include <string>

#include "core/error.hpp"

namespace playout::bindings {
namespace {

constexpr int kMaxDepth = 16;
constexpr int kMaxValues = 100'000;

std::string type_name(py::handle object) { return Py_TYPE(object.ptr())->tp_name; }

std::string text_of(py::handle text) {
  const auto bytes = py::reinterpret_steal<py::bytes>(
      PyUnicode_AsEncodedString(text.ptr(), "utf-8", "backslashreplace"));
  if (!bytes) throw py::error_already_set();
  return bytes;
}

Value convert(py::handle object, int depth, int& budget) {
  if (depth > kMaxDepth || --budget < 0) {
    throw InputError("the data is too large: the limits are 100,000 values and 16 levels");
  }
  if (object.is_none()) return {};
  if (py::isinstance<py::bool_>(object)) return object.cast<bool>();
  if (py::isinstance<py::float_>(object)) return object.cast<double>();
  if (py::isinstance<py::str>(object)) return text_of(object);
  if (py::isinstance<py::int_>(object)) {
    if (const auto number = as_integer(object)) return *number;
    throw InputError("a whole number is too large: it must fit in 64 bits");
  }
  if (py::isinstance<py::dict>(object)) {
    Value::Map entries;
    const auto items = py::reinterpret_steal<py::list>(PyDict_Items(object.ptr()));
    if (!items) throw py::error_already_set();
    entries.reserve(std::min<std::size_t>(items.size(), budget));
    for (const py::handle entry : items) {
      const py::str key(py::handle(PyTuple_GET_ITEM(entry.ptr(), 0)));
      entries.push_back(
          {text_of(key), convert(PyTuple_GET_ITEM(entry.ptr(), 1), depth + 1, budget)});
    }
    return entries;
  }
  if (py::isinstance<py::list>(object) || py::isinstance<py::tuple>(object) ||
      PyAnySet_Check(object.ptr()) || PyRange_Check(object.ptr())) {
    Value::List items;
    items.reserve(std::min<std::size_t>(py::len_hint(object), budget));
    for (const py::handle item : object) items.push_back(convert(item, depth + 1, budget));
    return items;
  }
  if (py::hasattr(object, "tolist") && py::hasattr(object, "size")) {  // NumPy's arrays and scalars
    if (object.attr("size").cast<std::int64_t>() > budget) budget = 0;
    return convert(budget > 0 ? object.attr("tolist")() : py::none(), depth + 1, budget);
  }
  raise_type_error("expected numbers, text, lists and dicts, not " + type_name(object));
}

bool is_main_thread() { return call(package().is_main_thread).cast<bool>(); }

struct ToPython {
  py::object operator()(std::monostate /*none*/) const { return py::none(); }
  py::object operator()(const auto& scalar) const { return py::cast(scalar); }

  py::object operator()(const Value::List& items) const {
    py::list list(items.size());
    for (py::ssize_t index = 0; const Value& item : items) {
      PyList_SET_ITEM(list.ptr(), index++, from_value(item).release().ptr());
    }
    return list;
  }

  py::object operator()(const Value::Map& entries) const {
    py::dict dict;
    for (const Entry& entry : entries) dict[py::str(entry.key)] = from_value(entry.value);
    return dict;
  }
};

}  // namespace

Package& package() {
  static Package instance;
  return instance;
}

bool is_from_rules(const py::error_already_set& error) {
  return error.matches(package().rules_error) && error.value().attr("_is_located").cast<bool>();
}

void set_error(py::handle type, const std::string& message) {
  const auto text = py::reinterpret_steal<py::object>(
      PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  py::set_error(type, text);
}

void raise_type_error(const std::string& message) {
  set_error(package().input_type_error, message);
  throw py::error_already_set();
}

std::optional<std::int64_t> as_integer(py::handle object) {
  if (PyBool_Check(object.ptr()) || PyIndex_Check(object.ptr()) == 0) return std::nullopt;
  // NumPy's bool has had __index__.
  if (!PyLong_Check(object.ptr()) && type_name(object).starts_with("numpy.bool")) {
    return std::nullopt;
  }
  const std::int64_t number = safe_at_exit([&] { return PyLong_AsLongLong(object.ptr()); });
  if (number != -1 || PyErr_Occurred() == nullptr) return number;
  PyErr_Clear();
  return std::nullopt;
}

std::int64_t integer(py::handle object, const char* name, std::int64_t least, std::int64_t most) {
  const auto number = as_integer(object);
  if (number && *number >= least && *number <= most) return *number;
  if (!number && !PyLong_CheckExact(object.ptr())) {
    raise_type_error(std::string(name) + " must be an int, not " + type_name(object));
  }
  throw InputError(std::string(name) + " must be from " + std::to_string(least) + " to " +
                   std::to_string(most) + (number ? ", not " + std::to_string(*number) : ""));
}

int any_int(py::handle object, const char* name) {
  using Limits = std::numeric_limits<int>;
  return static_cast<int>(integer(object, name, Limits::min(), Limits::max()));
}

bool flag(py::handle object, const char* name) {
  if (PyBool_Check(object.ptr()) || type_name(object).starts_with("numpy.bool"))
    return object.cast<bool>();
  raise_type_error(std::string(name) + " must be True or False, not " + type_name(object));
}

Value to_value(py::handle object) {
  int budget = kMaxValues;
  return convert(object, 0, budget);
}

py::object from_value(const Value& value) { return std::visit(ToPython(), value.content); }

py::list from_advice(const Advice& advice) {
  const auto from_figure = [](const std::optional<Figure>& figure) -> py::object {
    if (!figure) return py::none();
    constexpr std::array<const char*, 4> kBases{"exact", "fresh samples", "fresh estimates",
                                                "judged"};
    const auto [samples, mean, spread] = figure->average;
    return py::make_tuple(kBases[static_cast<int>(figure->basis)], samples, mean, spread);
  };
  py::list opinions;
  for (const Opinion& one : advice) {
    opinions.append(py::make_tuple(one.action, one.probability, from_figure(one.win_share),
                                   from_figure(one.lead), one.rating));
  }
  return opinions;
}

py::list list_of_actions(Actions actions) {
  static std::array<PyObject*, kMaxActions> numbers{};  // made when first needed, and kept for ever
  py::list list(actions.size());
  for (py::ssize_t index = 0; const Action action : actions) {
    if (numbers[action] == nullptr) numbers[action] = py::int_(action).release().ptr();
    PyList_SET_ITEM(list.ptr(), index++, Py_NewRef(numbers[action]));
  }
  return list;
}

py::dtype dtype_of(Fields fields, std::size_t size) {
  std::ranges::sort(fields, {}, &Field::offset);  // NumPy cannot save them in any other order
  py::list names;
  py::list formats;
  py::list offsets;
  for (const Field& field : fields) {
    names.append(field.name);
    formats.append(py::make_tuple(field.is_byte ? "i1" : "i4", py::tuple(py::cast(field.shape))));
    offsets.append(field.offset);
  }
  return {names, formats, offsets, static_cast<py::ssize_t>(size)};
}

void without_gil(const std::function<void()>& work, const std::function<void()>& report) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kPause = std::chrono::milliseconds(50);
  // Only the main thread gets signals, so no other needs to take the GIL back.
  const bool polls = report || is_main_thread();
  auto next_poll = Clock::now() + kPause;
  std::exception_ptr failure;  // kept until the end, since only the GIL's holder may destroy it
  const auto attempt = [&](const auto& task) {
    try {
      safe_at_exit(task);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  PyThreadState* thread = nullptr;
  const auto take_gil = [&] { safe_at_exit([&] { PyEval_RestoreThread(thread); }); };
  const InterruptScope scope([&] {
    if (!polls || Clock::now() < next_poll) return;
    take_gil();
    attempt([&] {
      const InterruptScope no_nested_polls([] {});
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (report) report();
    });
    PyEval_SaveThread();
    if (failure) std::rethrow_exception(failure);
    next_poll = Clock::now() + kPause;
  });
  thread = PyEval_SaveThread();
  attempt(work);
  take_gil();
  if (failure) std::rethrow_exception(failure);
}

void seal(PyHeapTypeObject* type) { type->ht_type.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION; }

}  // namespace playout::bindings
