#pragma once

#include <memory>

#include "run/observation.hpp"
#include "run/tensor.hpp"
#include "support.hpp"

namespace playout::bindings {

// An engine with what Python needs to show its views. It is the `_engine` of a playout.Game.
struct Loaded {
  Loaded(const GameInfo& info, const Value& given_options);

  py::array new_views(py::ssize_t count) const {
    return {view_dtype, py::array::ShapeContainer{count}};
  }
  // Refuses any array but a packed one of this game's views.
  const std::byte* bytes_of(const py::array& views) const;

  Value options;
  EnginePtr engine;
  TensorLayout tensor;
  py::dtype view_dtype;
  py::dict field_numbers;  // by name
};

// A playout.View.
struct View {
  py::object game;  // the playout.Game
  std::shared_ptr<const Loaded> loaded;
  Observation observation;
};

py::dict describe_game(const GameInfo& game);
std::shared_ptr<const Loaded> loaded_of(const py::object& game);

}  // namespace playout::bindings
