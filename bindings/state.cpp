#include "engine.hpp"
#include "rng.hpp"

namespace playout::bindings {
namespace {

using Events = decltype(Chance::events);

std::vector<int> to_act(const Position& self) {
  std::vector<int> seats;
  for (const int seat : Members(self.engine().to_act(self.state()))) seats.push_back(seat);
  return seats;
}

py::tuple outcome(const Position& self) {
  const Outcome outcome = self.engine().outcome(self.state());
  const int players = self.engine().players();
  return py::make_tuple(std::vector<int>(outcome.scores.begin(), outcome.scores.begin() + players),
                        std::vector<int>(outcome.ranks.begin(), outcome.ranks.begin() + players),
                        outcome.length);
}

std::vector<double> win_shares(const Position& self, const std::vector<int>& forfeiting) {
  const int players = self.engine().players();
  Seats culprits = 0;
  for (const int seat : forfeiting) {
    self.require_seat(seat);
    culprits |= bit(seat);
  }
  const Outcome outcome =
      culprits != 0 ? forfeit_by(culprits, players) : self.engine().outcome(self.state());
  std::vector<double> shares(players);
  for (int seat = 0; seat < players; ++seat) shares[seat] = outcome.share(seat) / double{kWholeWin};
  return shares;
}

Position read(const Loaded& loaded, py::handle given, std::uint64_t key, const Events& events) {
  const Value value = to_value(given);
  return {loaded.engine, Chance{key, events}, Reader(value)};
}

py::tuple follow(const Loaded& loaded, const Position* start, std::uint64_t key,
                 const std::vector<Move>& moves, std::vector<int> outcomes) {
  Tape tape(Chance{key}, std::move(outcomes));
  std::vector<Position> positions = Position::follow(loaded.engine, start, moves, tape);
  return py::make_tuple(std::move(positions), tape.used());
}

}  // namespace

void bind_state(py::module_& module) {
  py::class_<Position>(module, "Position", sealed())
      .def("to_act", &to_act)
      .def("outcome", &outcome)
      .def("win_shares", &win_shares)
      .def("legal",
           [](const Position& self, py::handle seat) { return self.legal(any_int(seat, "seat")); })
      .def("apply",
           [](Position& self, py::handle seat, py::handle action, std::vector<int> outcomes) {
             self.apply(any_int(seat, "seat"), any_int(action, "an action"), std::move(outcomes));
           })
      .def("view",
           [](const Position& self, const py::object& game, py::handle seat) {
             const int viewer = any_int(seat, "seat");
             self.require_seat(viewer);
             return View{game, loaded_of(game), {self.shared_engine(), self.state(), viewer}};
           })
      .def("copy",
           [](const Position& self, py::handle rng) {
             return rng.is_none() ? self : self.with_chance({rng_of(rng).new_key()});
           })
      .def("chance",
           [](const Position& self) { return std::pair(self.chance().key, self.chance().events); })
      .def("bytes",
           [](const Position& self) {
             return py::bytes(static_cast<const char*>(self.state()),
                              self.engine().info().state_size);
           })
      .def("write",
           [](const Position& self) { return from_value(self.engine().write(self.state())); })
      .def("render",
           [](const Position& self) { return self.engine().render(self.state(), kEveryone); });
  module.def("deal_key", &deal_key);
  module.def("start", [](const Loaded& loaded, std::uint64_t key) {
    return Position(loaded.engine, Chance{key});
  });
  module.def("read", &read);
  module.def("follow", &follow);
}

}  // namespace playout::bindings
