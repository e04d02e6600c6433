// Games as arrays of moves, and back.
#include "moves.hpp"

#include "engine.hpp"
#include "run/retraced.hpp"

namespace playout::bindings {
namespace {

// One member of every item in one list of every game.
template <class Item, class Member>
Array<Member> column_of(std::span<const Trajectory> games, std::vector<Item> Trajectory::* list,
                        Member Item::* member) {
  py::ssize_t size = 0;
  for (const Trajectory& game : games) size += std::ssize(game.*list);
  Array<Member> column(size);
  Member* next = column.mutable_data();
  for (const Trajectory& game : games) {
    for (const Item& item : game.*list) *next++ = item.*member;
  }
  return column;
}

class PyRetraced {
 public:
  PyRetraced(std::shared_ptr<const Loaded> loaded, std::uint64_t seed,
             const std::optional<Position>& from, const Array<std::int64_t>& deals,
             const Array<std::int16_t>& actions)
      : loaded_(std::move(loaded)),
        states_(actions.size() * static_cast<py::ssize_t>(loaded_->engine->info().state_size)),
        games_(loaded_->engine, {seed, from, items_of(deals), items_of(actions)},
               reinterpret_cast<std::byte*>(states_.mutable_data())) {}

  py::tuple views_and_masks(const Array<std::int64_t>& rows) const {
    py::array views = loaded_->new_views(rows.size());
    Array<bool> masks({rows.size(), py::ssize_t{loaded_->engine->action_count()}});
    games_.observe(items_of(rows), static_cast<std::byte*>(views.mutable_data()),
                   reinterpret_cast<std::uint8_t*>(masks.mutable_data()));
    return py::make_tuple(views, masks);
  }

  // A row of (win share, lead) for each move.
  Array<float> endings() const {
    const auto& all = games_.endings();
    static_assert(sizeof(Retraced::Ending) == 2 * sizeof(float));
    return Array<float>({std::ssize(all), py::ssize_t{2}},
                        reinterpret_cast<const float*>(all.data()));
  }

 private:
  std::shared_ptr<const Loaded> loaded_;
  Array<std::uint8_t> states_;  // NumPy asks for huge pages, and does not clear them
  Retraced games_;
};

// An array for each of the fields, by name.
py::dict retraced_fields(const py::object& game, std::uint64_t seed,
                         const std::optional<Position>& from, const Array<std::int64_t>& deals,
                         const Array<std::int16_t>& actions,
                         const std::vector<std::string>& names) {
  const auto loaded = loaded_of(game);
  const Engine& engine = *loaded->engine;
  Fields fields;
  std::vector<py::array> arrays;
  std::vector<std::byte*> firsts;
  py::dict by_name;
  for (const std::string& name : names) {
    fields.push_back(named(engine.info().view_fields, name, &Field::name));
    arrays.emplace_back(py::dtype(loaded->view_dtype[py::str(name)]),
                        py::array::ShapeContainer{actions.size()});
    firsts.push_back(static_cast<std::byte*>(arrays.back().mutable_data()));
    by_name[py::str(name)] = arrays.back();
  }
  without_gil([&] {
    write_fields_of(engine, {seed, from, items_of(deals), items_of(actions)}, fields, firsts);
  });
  return by_name;
}

}  // namespace

py::dict from_trajectories(std::span<const Trajectory> games) {
  using Step = Trajectory::Step;
  using Weight = Trajectory::Weight;
  const auto steps = [&](auto member) { return column_of(games, &Trajectory::steps, member); };
  const auto policy = [&](auto member) { return column_of(games, &Trajectory::policy, member); };
  std::vector<std::int32_t> counts;
  for (const Trajectory& game : games) counts.push_back(static_cast<int>(game.steps.size()));
  return py::dict("counts"_a = array_of(counts), "seats"_a = steps(&Step::seat),
                  "actions"_a = steps(&Step::action), "explored"_a = steps(&Step::explored),
                  "leads"_a = steps(&Step::lead), "win_shares"_a = steps(&Step::win_share),
                  "ratings"_a = steps(&Step::rating), "policy_sizes"_a = steps(&Step::policy_size),
                  "policy_actions"_a = policy(&Weight::action),
                  "policy_weights"_a = policy(&Weight::probability));
}

void bind_moves(py::module_& module) {
  py::class_<PyRetraced>(module, "Retraced", sealed())
      .def("views_and_masks", &PyRetraced::views_and_masks)
      .def("endings", &PyRetraced::endings);
  module.def("retraced_fields", &retraced_fields);
  module.def("retraced",
             [](const py::object& game, std::uint64_t seed, const std::optional<Position>& from,
                const Array<std::int64_t>& deals, const Array<std::int16_t>& actions) {
               return std::make_unique<PyRetraced>(loaded_of(game), seed, from, deals, actions);
             });
}

}  // namespace playout::bindings
