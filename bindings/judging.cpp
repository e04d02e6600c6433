// Moves that were played, for a judge to look at.
#include "run/judging.hpp"

#include <cstring>

#include "core/error.hpp"
#include "engine.hpp"
#include "rng.hpp"
#include "run.hpp"
#include "run/retraced.hpp"

namespace playout::bindings {
namespace {

class PlayedMoves {
 public:
  // `keys` has one for each move.
  PlayedMoves(py::object game, const Array<std::uint64_t>& keys)
      : game_(std::move(game)),
        loaded_(loaded_of(game_)),
        states_(loaded_->engine->info().state_size, keys.size()),
        keys_(keys.data(), keys.data() + keys.size()) {}

  void add(const void* state, int seat, Action action) {
    const Engine& engine = *loaded_->engine;
    const std::size_t row = moves_.size();
    if (row == keys_.size()) throw InputError("give a key for each move");
    if (seat < 0 || seat >= engine.players() || !has(engine.to_act(state), seat)) {
      throw InputError("this seat is not to act");
    }
    std::memcpy(states_.at(row), state, engine.info().state_size);
    moves_.push_back({states_.at(row), seat, action, mix(keys_[row])});
  }

  View view(std::size_t row) const {
    return {game_, loaded_, {loaded_->engine, moves_.at(row).state, moves_[row].seat}};
  }

  Rng rng(std::size_t row) const { return Judging::rng_to_choose(moves_.at(row)); }

  Array<Action> choose(const Bot& judge, int width, py::handle threads) const {
    const Judging judging = judging_by(judge, width, threads);
    Array<Action> candidates({std::ssize(moves_), py::ssize_t{width}});
    const std::span all(candidates.mutable_data(), candidates.size());
    without_gil([&] { judging.choose(all); });
    return candidates;
  }

  // By move and candidate: the win share, and the variance of its distance from the first.
  template <Judging::Method Method>
  Array<double> measure(const Bot& judge, const Array<Action>& candidates, int rounds,
                        py::handle threads) const {
    if (candidates.ndim() != 2 || candidates.shape(0) != std::ssize(moves_)) {
      throw InputError("give a row of candidates for each move");
    }
    const Judging judging = judging_by(judge, static_cast<int>(candidates.shape(1)), threads);
    const std::vector<Action> own(candidates.data(), candidates.data() + candidates.size());
    Measures measures(own.size());
    without_gil([&] { judging.measure(Method, own, rounds, measures); });
    static_assert(sizeof(Measure) == 2 * sizeof(double));
    return Array<double>({candidates.shape(0), candidates.shape(1), py::ssize_t{2}},
                         reinterpret_cast<const double*>(measures.data()));
  }

 private:
  Judging judging_by(const Bot& judge, int width, py::handle threads) const {
    const auto count = static_cast<int>(integer(threads, "threads", 1, kMaxThreads));
    return {*loaded_->engine, judge, moves_, width, count};
  }

  py::object game_;
  std::shared_ptr<const Loaded> loaded_;
  Storage states_;
  std::vector<std::uint64_t> keys_;
  std::vector<PlayedMove> moves_;
};

// Those in `rows`, of whole games from the deal.
auto moves_of_games(const py::object& game, std::uint64_t seed, const Array<std::int64_t>& deals,
                    const Array<std::int16_t>& actions, const Array<std::int64_t>& rows,
                    const Array<std::uint64_t>& keys) {
  const EnginePtr engine = loaded_of(game)->engine;
  Storage states(engine->info().state_size, actions.size() + 1);
  const Retraced games(engine, {seed, std::nullopt, items_of(deals), items_of(actions)},
                       static_cast<std::byte*>(states.at()));
  auto moves = std::make_unique<PlayedMoves>(game, keys);
  for (const std::int64_t row : items_of(rows)) {
    const int seat = games.seat(row);
    moves->add(games.state(row), seat, actions.data()[row]);
  }
  return moves;
}

auto moves_in_positions(const py::object& game, const std::vector<Position>& positions,
                        const std::vector<Move>& played, const Array<std::uint64_t>& keys) {
  auto moves = std::make_unique<PlayedMoves>(game, keys);
  for (std::size_t row = 0; const auto& [seat, action] : played) {
    const std::optional<Position> before = positions.at(row++);
    moves->add(state_to_start_from(before, *loaded_of(game)->engine), seat, action);
  }
  return moves;
}

}  // namespace

void bind_judging(py::module_& module) {
  py::class_<PlayedMoves>(module, "PlayedMoves", sealed())
      .def("view", &PlayedMoves::view)
      .def("rng", &PlayedMoves::rng)
      .def("choose", &PlayedMoves::choose)
      .def("measure", &PlayedMoves::measure<&Bot::measure>)
      .def("play_out", &PlayedMoves::measure<&Bot::play_out>);
  module.def("moves_of_games", &moves_of_games);
  module.def("moves_in_positions", &moves_in_positions);
}

}  // namespace playout::bindings
