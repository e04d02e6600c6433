// Games whose rules are a user's: their definitions, and the rules as plain Python.
#include <list>

#include "core/error.hpp"
#include "engine.hpp"
#include "foreign/definition.hpp"
#include "foreign/lists.hpp"
#include "foreign/zone.hpp"

namespace playout::bindings {
namespace {

using foreign::Call;
using foreign::Definition;
using foreign::Slot;
using foreign::Zone;

// What plain rules reach through the engine during a call: the chance, and the methods of zones.
struct Dealer {
  std::int64_t below(std::int64_t count) {
    const std::int64_t outcome =
        script.empty() ? draws->below(count) : std::min<std::int64_t>(script.front(), count - 1);
    if (!script.empty()) script.erase(script.begin());
    if (outcome >= 0) outcomes.push_back(static_cast<int>(outcome));
    return outcome;
  }

  // `state` has a state's bytes, and the offsets are of its zones.
  std::int64_t change(std::size_t method, const py::bytearray& state, std::size_t zone,
                      std::size_t other, std::int64_t number, std::int64_t seats) {
    if (std::max(zone, other) >= state.size()) throw InputError("there is no such zone");
    const std::function<int(int)> source = [&](int count) {
      return static_cast<int>(below(count));
    };
    foreign::Draws noted{{}, &source};
    char* bytes = PyByteArray_AsString(state.ptr());
    return foreign::zone_methods().at(method).second(reinterpret_cast<Zone*>(bytes + zone),
                                                     reinterpret_cast<Zone*>(bytes + other), number,
                                                     seats, &noted);
  }

  foreign::Draws own;  // once the call is over
  foreign::Draws* draws = &own;
  std::vector<int> script;
  std::vector<int> outcomes;
};

class PlainRules final : public foreign::Interpreter {
 public:
  explicit PlainRules(py::object rules) : rules_(rules.release()) {}

  std::int64_t call(foreign::Entry entry, foreign::State& state, Call& call) const override {
    const Gil gil;
    const auto dealer = std::make_shared<Dealer>();
    dealer->draws = &call.draws;
    const std::unique_ptr<Dealer, void (*)(Dealer*)> lent(
        dealer.get(), [](Dealer* one) { one->draws = &one->own; });
    py::list moves;
    for (const Action action : Actions(call.actions, call.actions == nullptr ? 0 : call.count)) {
      moves.append(
          py::bytes(reinterpret_cast<const char*>(&call.moves[action]), sizeof(foreign::Move)));
    }
    const py::bytes before(reinterpret_cast<const char*>(state.at(0)), state.size);
    const auto [result, after, out] =
        bindings::call(rules_.attr("call"), static_cast<int>(entry), before, call.seat, moves,
                       dealer)
            .cast<std::tuple<std::int64_t, std::string, std::string>>();
    std::memcpy(state.at(0), after.data(), std::min<std::size_t>(after.size(), state.size));
    if (!out.empty()) std::memcpy(call.out, out.data(), out.size());
    return result;
  }

  void refuse(const std::string& kind, const std::string& problem) const override {
    const Gil gil;
    bindings::call(rules_.attr("refuse"), kind, problem);
  }

 private:
  py::handle rules_;  // never given back, as the definition lives on
};

Definition* define(py::handle declared) {
  static auto& all = *new std::list<Definition>();
  const Value value = to_value(declared);
  return &all.emplace_back(Reader(value));
}

void install(Definition& self, const py::object& plain, const std::vector<std::uintptr_t>& entries,
             unsigned writers) {
  static auto& all = *new std::list<PlainRules>();
  foreign::Table table{.writers = writers, .interpreter = &all.emplace_back(plain)};
  for (std::size_t index = 0; index < entries.size(); ++index) {
    table.compiled.at(index) =
        reinterpret_cast<foreign::Table::Function>(entries[index]);  // NOLINT(*-no-int-to-ptr)
  }
  self.install(table);
}

// For each field, where it begins and the bytes of one item.
std::vector<std::pair<int, int>> places(const Definition& self) {
  std::vector<std::pair<int, int>> all;
  all.reserve(self.slots.size());
  for (const Slot& slot : self.slots) all.emplace_back(slot.offset, slot.item_bytes);
  return all;
}

std::int64_t draw_below(foreign::Draws* draws, std::int64_t count) noexcept {
  return draws->below(count);
}

py::dict functions() {
  py::dict addresses;
  for (const auto& [name, method] : foreign::zone_methods())
    addresses[py::cast(name)] = reinterpret_cast<std::uintptr_t>(method);
  for (const auto& [name, address] : foreign::list_functions()) addresses[py::cast(name)] = address;
  addresses["below"] = reinterpret_cast<std::uintptr_t>(&draw_below);
  return addresses;
}

// All that Python must know of the structs in cpp/foreign/.
py::dict constants() {
  using foreign::Draws;
  using foreign::Header;
  using foreign::RandomMoves;
  return py::dict(
      "to_act"_a = offsetof(Header, to_act), "length"_a = offsetof(Header, length),
      "moves"_a = offsetof(Header, moves), "players"_a = offsetof(Header, players),
      "call_seat"_a = offsetof(Call, seat), "call_moves"_a = offsetof(Call, moves),
      "call_actions"_a = offsetof(Call, actions), "call_count"_a = offsetof(Call, count),
      "call_out"_a = offsetof(Call, out), "call_draws"_a = offsetof(Call, draws),
      "draws_events"_a = offsetof(Chance, events), "draws_source"_a = offsetof(Draws, source),
      "random_seat_mask"_a = offsetof(RandomMoves, seat_mask),
      "random_step"_a = offsetof(RandomMoves, step),
      "random_positions"_a = offsetof(RandomMoves, positions), "zone_bytes"_a = sizeof(Zone),
      "move_bytes"_a = sizeof(foreign::Move), "chance_origin"_a = chance_origin(0),
      "draw_step"_a = kDrawStep, "most_card"_a = foreign::kMostCard,
      "most_cards"_a = foreign::kMostCards);
}

}  // namespace

void bind_foreign(py::module_& module) {
  py::class_<Definition, std::unique_ptr<Definition, py::nodelete>>(module, "Definition", sealed())
      .def_readonly("state_size", &Definition::state_size)
      .def_readonly("known_offset", &Definition::known_offset)
      .def("places", &places)
      .def("install", &install)
      .def("info", [](const Definition& self) { return describe_game(self); })
      .def("load", [](const Definition& self, py::handle options) {
        if (self.make == nullptr) throw InputError("this game has no rules yet");
        return std::make_shared<Loaded>(self, to_value(options));
      });
  py::class_<Dealer, std::shared_ptr<Dealer>>(module, "Dealer", sealed())
      .def("below", &Dealer::below)
      .def("change", &Dealer::change)
      .def_readonly("outcomes", &Dealer::outcomes);
  module.def("define", &define, py::return_value_policy::reference);
  module.def("scripted_dealer", [](std::vector<int> script) {
    auto dealer = std::make_shared<Dealer>();
    dealer->script = std::move(script);
    return dealer;
  });
  module.def("foreign_functions", &functions);
  module.def("foreign_constants", &constants);
}

}  // namespace playout::bindings
