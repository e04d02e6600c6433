// What a game does with rows of views that come back from Python.
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "batch.hpp"
#include "core/error.hpp"
#include "engine.hpp"
#include "rng.hpp"

namespace playout::bindings {
namespace {

constexpr std::size_t kMostAfterBytes = std::size_t{4} << 30;

View view_of(const py::object& game, const py::array& views) {
  const auto loaded = loaded_of(game);
  const std::byte* row = loaded->bytes_of(views);
  if (views.size() != 1) throw InputError("give one row, not " + std::to_string(views.size()));
  return {game, loaded, Observation::of_row(loaded->engine, row)};
}

// The view that the bot was shown in a row, as long as it is to move there.
std::optional<Observation> shown_in(const BatchRng* rng, py::ssize_t place) {
  if (rng == nullptr || !rng->batch) return std::nullopt;
  const GameBatch& games = games_of(rng->batch);
  const int row = rng->batch_rows.cast<Array<std::int32_t>>().at(place);
  return games.is_waiting(row) ? std::optional(games.observation(row)) : std::nullopt;
}

Observation offering_mask(const Observation& all, std::span<const bool> mask) {
  std::vector<Action> actions;
  for (const Action action : all.legal()) {
    if (mask[action]) actions.push_back(action);
  }
  if (std::ssize(actions) < std::ranges::count(mask, true)) {  // let `offering` name the culprit
    for (Action action = 0; action < std::ssize(mask); ++action) {
      if (mask[action]) actions.push_back(action);
    }
  }
  return all.offering(std::move(actions));
}

py::tuple after_each(const Loaded& loaded, const py::array& views, const Array<bool>& mask,
                     py::handle rng, py::handle whole_turn, py::handle luck) {
  const HowFar how_far{flag(whole_turn, "whole_turn"), flag(luck, "luck")};
  const std::byte* first = loaded.bytes_of(views);
  const std::size_t view_size = loaded.engine->info().view_size;
  const py::ssize_t width = loaded.engine->action_count();
  if (mask.ndim() != 2 || mask.shape(0) != views.size() || mask.shape(1) != width) {
    throw InputError("the mask must have the shape (" + std::to_string(views.size()) + ", " +
                     std::to_string(width) +
                     "): a row for each view, and a column for each action");
  }
  auto* const by_row = py::isinstance<BatchRng>(rng) ? rng.cast<BatchRng*>() : nullptr;
  Rng* const shared = by_row != nullptr ? nullptr : &rng_of(rng);
  if (by_row != nullptr && std::ssize(by_row->rows) != views.size()) {
    throw InputError(
        "this rng draws for each of the batch's " + std::to_string(by_row->rows.size()) +
        " views: give them all, with a false row of the mask to skip one, or give a playout.Rng");
  }

  if (std::count(mask.data(), mask.data() + mask.size(), true) * view_size > kMostAfterBytes) {
    throw InputError("the views after so many actions pass the limit of 4 GiB; give fewer rows");
  }

  std::vector<std::pair<py::ssize_t, Observation>> offers;
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> actions;
  for (py::ssize_t row = 0; row < views.size(); ++row) {
    const std::span<const bool> wanted(mask.data(row, 0), width);
    if (std::ranges::find(wanted, true) == wanted.end()) continue;
    try {
      const auto all =
          Observation::of_row(loaded.engine, first + (row * view_size), shown_in(by_row, row));
      offers.emplace_back(row, offering_mask(all, wanted));
    } catch (const InputError& error) {
      throw InputError("row " + std::to_string(row) + ": " + error.what());
    }
    const std::vector<Action>& legal = offers.back().second.legal();
    actions.insert(actions.end(), legal.begin(), legal.end());
    rows.resize(actions.size(), row);
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }

  py::array later = loaded.new_views(std::ssize(actions));
  for (py::ssize_t done = 0; const auto& [row, offer] : offers) {
    offer.after(how_far, by_row != nullptr ? by_row->rows[row] : *shared, later.mutable_data(done));
    done += std::ssize(offer.legal());
  }
  return py::make_tuple(array_of(rows), array_of(actions), later);
}

}  // namespace

void bind_rows(py::module_& module) {
  module.def("view_of", &view_of);
  module.def("after", &after_each);
}

}  // namespace playout::bindings
