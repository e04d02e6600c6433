#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "core/error.hpp"
#include "run/observation.hpp"
#include "run/rows.hpp"
#include "run/tensor.hpp"
#include "support.hpp"

namespace playout::bindings {

// An engine with what Python needs to show its views. It is the `_engine` of a playout.Game.
struct Loaded {
  Loaded(const GameInfo& info, const Value& given_options);

  py::array new_views(py::ssize_t count) const {
    return {view_dtype, py::array::ShapeContainer{count}};
  }
  // These two are new for each call, so a bot may keep them.
  py::array views_of(std::span<const Viewpoint> seen) const;
  Array<bool> mask_of(std::span<const Viewpoint> seen, bool marks_legal) const;
  // Refuses any array but a packed one of this game's views.
  const std::byte* bytes_of(const py::array& views) const;
  // These two are made when they are first needed, under the GIL.
  const std::shared_ptr<const Learner>& learner() const;
  const std::shared_ptr<const RowReader>& row_reader() const;
  Model model_of(std::shared_ptr<const Network> network) const;  // refuses one that does not fit

  Value options;
  EnginePtr engine;
  TensorLayout tensor;
  py::dtype view_dtype;
  py::dict field_numbers;  // by name

 private:
  mutable std::shared_ptr<const Learner> learner_;
  mutable std::shared_ptr<const RowReader> row_reader_;
};

// A playout.View.
struct View {
  py::object game;  // the playout.Game
  std::shared_ptr<const Loaded> loaded;
  Observation observation;
};

template <class Items>
const auto& named(const Items& items, std::string_view name, const auto& project) {
  const auto found = std::ranges::find(items, name, project);
  if (found == std::ranges::end(items)) throw InputError("unknown name " + std::string(name));
  return *found;
}

template <class Pointer>
Pointer pointer_at(std::uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(*-no-int-to-ptr)
}

py::dict describe_game(const GameInfo& game);
std::shared_ptr<const Loaded> loaded_of(const py::object& game);

}  // namespace playout::bindings
