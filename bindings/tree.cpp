// A game as a tree, for OpenSpiel.
#include <utility>
#include <vector>

#include "engine.hpp"
#include "rng.hpp"
#include "run/tree_walk.hpp"

namespace playout::bindings {
namespace {

struct Walk {
  py::object game;
  std::shared_ptr<const Loaded> loaded;
  TreeWalk tree;

  View view_of(const Observation& seen) const { return {game, loaded, seen}; }
};

Walk walk_from_root(const py::object& game) {
  const auto loaded = loaded_of(game);
  return {game, loaded, TreeWalk(loaded->engine)};
}

Walk walk_from(const py::object& game, const Position& position, int mover,
               const std::vector<std::pair<View, Action>>& decisions) {
  const auto loaded = loaded_of(game);
  state_to_start_from(position, *loaded->engine);
  TreeWalk::Past past;
  for (const auto& [view, action] : decisions) {
    past.push_back(
        std::make_shared<TreeWalk::Decision>(TreeWalk::Decision{view.observation, action}));
  }
  return {game, loaded, {position, mover, std::move(past)}};
}

py::list past_of(const Walk& self) {
  py::list past;
  for (const auto& one : self.tree.past())
    past.append(py::make_tuple(self.view_of(one->seen), one->action));
  return past;
}

py::tuple scores_and_shares(const Walk& self) {
  if (self.tree.player() != TreeWalk::kNobody) throw InputError("the game is not over");
  const Outcome outcome = self.tree.engine().outcome(self.tree.position()->state());
  const int players = self.tree.engine().players();
  py::tuple numbers(2 * players);
  for (int seat = 0; seat < players; ++seat) {
    numbers[seat] = outcome.scores[seat];
    numbers[players + seat] = outcome.share(seat);
  }
  return numbers;
}

void write_tensor(const Walk& self, int seat, Array<float>& tensor) {
  if (tensor.size() != self.loaded->tensor.size()) throw InputError("the tensor does not fit");
  if (const auto seen = self.tree.seen_by(seat)) {
    self.loaded->tensor.write(seen->view(), tensor.mutable_data());
  } else {
    std::fill_n(tensor.mutable_data(), tensor.size(), 0);
  }
}

}  // namespace

void bind_tree(py::module_& module) {
  py::class_<Walk>(module, "Walk", sealed())
      .def_readonly("game", &Walk::game)
      .def("copy", [](const Walk& self) { return self; })
      .def("player", [](const Walk& self) { return self.tree.player(); })
      .def("outcomes", [](const Walk& self) { return self.tree.outcomes(); })
      .def("legal", [](const Walk& self) { return self.tree.legal(); })
      .def("apply",
           [](Walk& self, py::handle action) {
             self.tree.apply(any_int(action, "an action"));
             return self.tree.player();
           })
      .def("scores_and_shares", &scores_and_shares)
      .def("position",
           [](const Walk& self) {
             const Position* position = self.tree.position();
             return position != nullptr ? std::optional(*position) : std::nullopt;
           })
      .def("past", &past_of)
      .def("drawn", [](const Walk& self) { return self.tree.drawn(); })
      .def("resume", [](Walk& self, std::vector<int> drawn) { self.tree.resume(std::move(drawn)); })
      .def("information", [](const Walk& self, int seat) { return self.tree.information_of(seat); })
      .def("observation",
           [](const Walk& self, int seat) {
             const auto seen = self.tree.seen_by(seat);
             return seen ? seen->changes_since(nullptr) : "";
           })
      .def("write_tensor", &write_tensor)
      .def("resampled", [](const Walk& self, int seat, py::handle rng) {
        return Walk{self.game, self.loaded, self.tree.resampled(seat, rng_of(rng))};
      });
  module.attr("MAX_OUTCOMES") = TreeWalk::kMostOutcomes;
  module.def("walk_from_root", &walk_from_root);
  module.def("walk_from", &walk_from);
}

}  // namespace playout::bindings
