#include "rng.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <string_view>

#include "core/error.hpp"
#include "public.hpp"
#include "run/masks.hpp"

namespace playout::bindings {
namespace {

constexpr std::int64_t kMaxBound = std::numeric_limits<std::uint32_t>::max();

Rng seeded(py::handle seed) {
  // A purpose that no game has, so that Rng(s) shares nothing with the games of seed s.
  return {deal_key(call(package().seed_or_new, seed).cast<std::uint64_t>(), 0), chance_origin(255)};
}

py::object choice(Rng& rng, const py::object& items) {
  const std::size_t count = py::len(items);
  if (count == 0 || count > kMaxBound) throw InputError("choice needs 1 to 2**32 - 1 items");
  return items[py::int_(rng.below(count))];
}

using Arguments = std::span<PyObject* const>;

PyObject* quick_choice(Rng& rng, Arguments given) {
  if (given.size() != 1 || !PyList_CheckExact(given[0])) return nullptr;
  const py::ssize_t count = PyList_GET_SIZE(given[0]);
  if (count == 0 || count > kMaxBound) return nullptr;
  return Py_NewRef(PyList_GET_ITEM(given[0], rng.below(count)));
}

PyObject* quick_below(Rng& rng, Arguments given) {
  if (given.size() != 1 || !PyLong_CheckExact(given[0])) return nullptr;
  const std::int64_t count = as_integer(given[0]).value_or(0);
  return count < 1 || count > kMaxBound ? nullptr : PyLong_FromUnsignedLong(rng.below(count));
}

PyObject* quick_random(Rng& rng, Arguments given) {
  return given.empty() ? PyFloat_FromDouble(rng.random()) : nullptr;
}

template <class Item, class Draw>
Array<Item> draw_in_rows(BatchRng& rng, const Draw& draw) {
  Array<Item> values(std::ssize(rng.rows));
  Item* value = values.mutable_data();
  for (std::size_t row = 0; row < rng.rows.size(); ++row) value[row] = draw(rng.rows[row], row);
  return values;
}

Array<std::int64_t> below_in_rows(BatchRng& rng, const py::object& bound) {
  const py::array given = py::array::ensure(bound);
  if (!given || (given.dtype().kind() != 'i' && given.dtype().kind() != 'u') || given.ndim() > 1 ||
      (given.ndim() == 1 && given.size() != std::ssize(rng.rows))) {
    throw InputError("n must be an int, or an array with an int for each row");
  }
  const auto bounds = py::array_t<std::int64_t, py::array::c_style | py::array::forcecast>(given);
  const std::span<const std::int64_t> counts(bounds.data(), bounds.size());
  if (std::ranges::any_of(counts, [](auto count) { return count < 1 || count > kMaxBound; })) {
    throw InputError("n must be from 1 to " + std::to_string(kMaxBound));
  }
  return draw_in_rows<std::int64_t>(
      rng, [&](Rng& row, std::size_t index) { return row.below(counts[index * given.ndim()]); });
}

Array<std::int64_t> choice_in_rows(BatchRng& rng, const py::object& object) {
  const auto mask = py::array_t<bool, py::array::c_style | py::array::forcecast>::ensure(object);
  if (!mask || mask.ndim() != 2 || mask.shape(0) != std::ssize(rng.rows)) {
    throw InputError("choice needs a mask of shape [rows, actions], with all the batch's rows");
  }
  const auto* cells = reinterpret_cast<const std::uint8_t*>(mask.data());
  Array<std::int64_t> columns(mask.shape(0));
  const std::size_t done = on_wide_path([&](auto path) {
    return draw_columns(path, cells, mask.shape(1), rng.rows, columns.mutable_data());
  });
  if (done < rng.rows.size())
    throw InputError("row " + std::to_string(done) + " of the mask is all false");
  return columns;
}

// CPython's _random.Random.
struct Twister {
  PyObject head;
  int index;
  std::array<std::uint32_t, 624> words;
};

// `random.seed` takes as long as ten moves of a quick bot, since each word waits for the last.
void seed_twister(py::handle generator, std::uint64_t seed) {
  const PyTypeObject* base = Py_TYPE(generator.ptr())->tp_base;
  if (base == nullptr || base->tp_basicsize != sizeof(Twister) ||
      std::string_view(base->tp_name) != "_random.Random") {
    throw InputError("playout cannot seed the module random of this Python");
  }
  Twister& twister = *reinterpret_cast<Twister*>(generator.ptr());
  for (std::size_t at = 0; at < twister.words.size(); at += 2) {
    const std::uint64_t bits = mix(seed += kDrawStep);
    std::memcpy(&twister.words[at], &bits, sizeof bits);
  }
  twister.index = 0;
  generator.attr("gauss_next") = py::none();
}

}  // namespace

Rng& rng_of(py::handle object) {
  if (py::isinstance<Rng>(object)) return object.cast<Rng&>();
  raise_type_error(std::string("rng must be a bot's rng or a playout.Rng(seed), not ") +
                   Py_TYPE(object.ptr())->tp_name);
}

void bind_rng(py::module_& module) {
  module.def("seed_twister", &seed_twister);
  py::class_<Rng> rng(module, "Rng", py::is_final(),
                      "A random generator. The same seed gives the same draws on every machine.");
  def_public_init(rng, &seeded, "seed"_a = py::none());
  def_public(
      rng, "below", "A whole number from 0 to n - 1.",
      [](Rng& self, py::handle n) { return self.below(integer(n, "n", 1, kMaxBound)); }, "n"_a);
  def_public(rng, "random", "A float from 0 up to, but not including, 1.", &Rng::random);
  def_public(rng, "choice", "One of `legal`, each as likely: `legal[rng.below(len(legal))]`.",
             &choice, "legal"_a);
  add_quick_way<quick_below>(rng, "below");
  add_quick_way<quick_random>(rng, "random");
  add_quick_way<quick_choice>(rng, "choice");
  rng.def("__repr__", [](const Rng&) { return "<playout.Rng>"; })
      .def("_place", [](const Rng& self) { return std::pair(self.key(), self.position()); })
      .def("_seed_for_others", &Rng::seed_for_others)
      .def_static("_at", [](std::uint64_t key, std::uint64_t place) { return Rng(key, place); })
      .def_static("_for_decision", [](std::uint64_t seed, std::uint64_t deal,
                                      std::uint32_t rotation, int seat, std::uint64_t decision) {
        return decision_rng(deal_key(seed, deal), rotation, seat, decision);
      });

  py::class_<BatchRng> batch(module, "BatchRng", py::is_final(), sealed(),
                             "The generator of a batched bot: it draws one value for each row.");
  def_public(batch, "below", "From 0 to n - 1; n is an int, or one for each row.", &below_in_rows,
             "n"_a);
  def_public(batch, "random", "Floats from 0 up to, but not including, 1.", [](BatchRng& self) {
    return draw_in_rows<double>(self, [](Rng& row, std::size_t) { return row.random(); });
  });
  def_public(batch, "choice", "The column of a random true cell in each row.", &choice_in_rows,
             "mask"_a);
  batch
      .def_property_readonly(
          "game_index", [](const BatchRng& self) { return array_of(self.deals); },
          "The index of each row's game in its run.")
      .def("__repr__",
           [](const BatchRng& self) {
             return "<playout.BatchRng of " + std::to_string(self.rows.size()) + " rows>";
           })
      .def_static("_of",
                  [](py::handle one, std::int64_t deal) { return BatchRng{{rng_of(one)}, {deal}}; })
      .def("_copy_to", [](const BatchRng& self, Rng& one) { one = self.rows.at(0); });
}

}  // namespace playout::bindings
