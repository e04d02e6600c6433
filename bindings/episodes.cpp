#include "run/episodes.hpp"

#include <numeric>
#include <utility>

#include "batch.hpp"
#include "core/error.hpp"
#include "run.hpp"

namespace playout::bindings {
namespace {

using Rows = Array<std::int32_t>;
using Choices = Array<std::int64_t>;

// `pull(new_games)` moves the opponents. If it is None they are all built in, and a whole step
// runs without the GIL.
class PyEpisodes {
 public:
  PyEpisodes(py::object game, py::object batch, py::object pull, py::handle threads)
      : game_(std::move(game)),
        loaded_(loaded_of(game_)),
        batch_(std::move(batch)),
        pull_(std::move(pull)),
        threads_(static_cast<int>(integer(threads, "threads", 1, kMaxThreads))),
        episodes_(games_of(batch_)),
        every_row_(episodes_.size()) {
    if (&games_of(batch_).engine() != loaded_->engine.get()) {
      throw InputError("the batch is of another game");
    }
    std::iota(every_row_.begin(), every_row_.end(), 0);
  }

  void reseed(int row, std::uint64_t seed) { episodes().reseed(row, seed); }

  void begin_at(int row, std::uint64_t seed, std::uint64_t deal) {
    episodes().begin_at(row, seed, deal);
  }

  py::tuple reset(const Rows& given) {
    const std::vector<std::int32_t> rows(given.data(), given.data() + given.size());
    return play(rows, [&](const auto& opponents) { episodes_.reset(rows, opponents); });
  }

  void require_legal(const Choices& actions) { episodes().require_legal(one_per_row(actions)); }

  py::tuple step(const Choices& given) {
    const auto actions = one_per_row(given);
    return play(every_row_, [&](const auto& opponents) { episodes_.step(actions, opponents); });
  }

  py::tuple look() {
    return play(every_row_, [](const auto& /*opponents*/) {});
  }

  View view(int row) {
    return {game_, loaded_, {loaded_->engine, episodes().state(row), episodes().seat(row)}};
  }

 private:
  Episodes& episodes() {
    games_of(batch_);
    return episodes_;
  }

  std::span<const std::int64_t> one_per_row(const Choices& actions) const {
    if (actions.size() != episodes_.size()) throw InputError("give one action for each row");
    return {actions.data(), every_row_.size()};
  }

  // Makes the moves, and reports on `rows` in new arrays, which the caller may keep.
  py::tuple play(Episodes::Rows rows, const std::function<void(const Episodes::Opponents&)>& move) {
    const py::ssize_t count = std::ssize(rows);
    Array<float> observations({count, py::ssize_t{loaded_->tensor.size()}});
    Array<std::int8_t> masks({count, py::ssize_t{loaded_->engine->action_count()}});
    Array<std::int64_t> seats(count);
    Array<std::int64_t> deals(count);
    Array<std::int64_t> scores(count);
    Array<double> win_shares(count);
    Array<bool> over(count);
    Array<bool> forfeited(count);
    const Report report{observations.mutable_data(), masks.mutable_data(),
                        seats.mutable_data(),        deals.mutable_data(),
                        scores.mutable_data(),       win_shares.mutable_data(),
                        over.mutable_data(),         forfeited.mutable_data()};

    GameBatch& games = games_of(batch_);
    const bool is_native = pull_.is_none();
    if (!is_native) {
      move([this](Episodes::Rows new_games) {
        call(pull_, Rows(std::ssize(new_games), new_games.data()));
        games_of(batch_);
      });
    }
    play_alone(batch_, [&] {
      if (is_native) move([&](Episodes::Rows /*new_games*/) { games.advance(threads_); });
      episodes_.report(rows, report);
    });
    return py::make_tuple(observations, masks, seats, deals, scores, win_shares, over, forfeited);
  }

  py::object game_;
  std::shared_ptr<const Loaded> loaded_;
  py::object batch_;
  py::object pull_;
  int threads_;
  Episodes episodes_;
  std::vector<std::int32_t> every_row_;
};

}  // namespace

void bind_episodes(py::module_& module) {
  py::class_<PyEpisodes>(module, "Episodes", sealed())
      .def("reseed", &PyEpisodes::reseed)
      .def("begin_at", &PyEpisodes::begin_at)
      .def("reset", &PyEpisodes::reset)
      .def("require_legal", &PyEpisodes::require_legal)
      .def("step", &PyEpisodes::step)
      .def("look", &PyEpisodes::look)
      .def("view", &PyEpisodes::view);
  module.def("episodes", [](const py::object& game, const py::object& batch, const py::object& pull,
                            py::handle threads) { return PyEpisodes(game, batch, pull, threads); });
}

}  // namespace playout::bindings
