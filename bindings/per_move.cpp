// Calls the bots that Python has written for one move at a time.
#include <chrono>
#include <cstring>
#include <utility>

#include "batch.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "engine.hpp"

namespace playout::bindings {
namespace {

// A Python object that is used again unless a bot has kept it. Making one costs more than a move.
template <class Held>
class Recycled {
 public:
  template <class Make>
  Held& unshared(const Make& make) {
    if (!object_ || object_.ref_count() > 1) {
      object_ = py::cast(make());
      held_ = &object_.cast<Held&>();
    }
    return *held_;
  }

  PyObject* object() const { return object_.ptr(); }

 private:
  py::object object_;
  Held* held_ = nullptr;
};

// Of very quick work it times only a sample, since reading the clock would slow that down.
class Stopwatch {
 public:
  template <class Work>
  void time(const Work& work) {
    if (++calls_ < next_timed_) return work();
    const auto began = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    seconds_ += taken.count() * stride_;
    const double mean = seconds_ / static_cast<double>(calls_);
    stride_ = calls_ < 64 || mean > 2e-6 ? 1 : kStride;
    next_timed_ = calls_ + stride_;
    is_quick_ = calls_ > 4 && mean < 1e-5;
  }

  bool is_quick() const { return is_quick_; }
  // The seconds and the calls since they were last taken.
  std::pair<double, std::int64_t> take() {
    const auto before = std::exchange(taken_, {seconds_, calls_});
    return {seconds_ - before.first, calls_ - before.second};
  }

 private:
  static constexpr int kStride = 29;  // a prime, so as not to fall in step with a game's rounds
  double seconds_ = 0;
  std::int64_t calls_ = 0, next_timed_ = 0;
  int stride_ = 1;
  bool is_quick_ = false;
  std::pair<double, std::int64_t> taken_;
};

// `Mover` of players.py.
struct Mover {
  explicit Mover(const py::tuple& parts)
      : function(parts[0]), function_for(parts[1]), seed_generators(parts[2]) {
    if (py::isinstance<Bot>(function)) native = &function.cast<const Bot&>();
  }

  py::object function;
  py::object function_for;
  py::object seed_generators;
  const Bot* native = nullptr;
};

struct Question {
  int row, seat;
  Rng rng;
  std::int64_t answer;
};

// Returns the action, if the answer is a playout.Choice that is sound.
std::optional<std::int64_t> submit_choice(GameBatch& games, int row, const py::object& answer) {
  const py::object parts = call(package().parts_of_choice, answer);
  if (parts.is_none()) return std::nullopt;
  const auto [action, policy, value] =
      parts.cast<std::tuple<py::object, Array<double>, std::optional<double>>>();
  const auto number = as_integer(action);
  return number && games.submit(row, *number, items_of(policy), value) ? number : std::nullopt;
}

class PerMoveCaller {
 public:
  // `pulse` is that of a Heartbeat.
  PerMoveCaller(py::object game, py::object batch, Array<std::int64_t> pulse)
      : game_(std::move(game)),
        loaded_(loaded_of(game_)),
        batch_(std::move(batch)),
        pulse_(std::move(pulse)),
        state_size_(loaded_->engine->info().state_size) {
    if (pulse_.size() != kPulseSize) throw InputError("this is no pulse");
  }

  // `failed(row, answer, error)` is called where the bot raised or gave no legal action.
  void ask(const Array<std::int32_t>& rows, const py::tuple& mover, const py::object& failed) {
    GameBatch& games = games_of(batch_);
    const Mover bot(mover);
    for (const int row : items_of(rows)) call(games, row, bot, failed);
  }

  // Plays each game to its end before the next, until one waits for a bot that has no mover.
  void play_in_turn(const py::list& movers, const py::object& failed) {
    GameBatch& games = games_of(batch_);
    std::vector<std::optional<Mover>> bots(movers.size());
    for (std::size_t bot = 0; bot < bots.size(); ++bot) {
      if (!movers[bot].is_none()) bots[bot].emplace(movers[bot]);
    }
    watches_.resize(bots.size());
    const InterruptScope scope([] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    int row = kNoRow;
    const auto advance = [&] { row = games.advance_first(); };
    while (true) {
      engine_watch_.time([&] { engine_work(engine_watch_, advance); });
      if (row == kNoRow) return;
      const int bot = games.bot(row, games.seat(row));
      if (!bots.at(bot)) return;
      watches_[bot].time([&] {
        if (bots[bot]->native == nullptr) return call(games, row, *bots[bot], failed);
        std::int64_t unwatched = 0;
        engine_work(watches_[bot], [&] { games.ask({&row, 1}, *bots[bot]->native, 1, unwatched); });
      });
      if (games.is_waiting(row)) return;  // a compiled bot has failed, and Python finds out why
      if (keeps_moves_) moves_.push_back({row, games.last_move(row)});
    }
  }

  // In so many rows from now on, and forgets those so far.
  void keep_questions(int rows) {
    kept_rows_ = rows;
    questions_.clear();
    states_.clear();
  }
  void keep_moves(bool keeps) { keeps_moves_ = keeps; }

  // (bot, seat, view, rng, answer) for each call in this game. A failed call's answer is -1.
  py::list questions(int row) const {
    const GameBatch& games = games_of(batch_);
    Storage state(state_size_);
    py::list found;
    for (std::size_t place = 0; place < questions_.size(); ++place) {
      const Question& one = questions_[place];
      if (one.row != row) continue;
      std::memcpy(state.at(), &states_[place * state_size_], state_size_);
      View view{game_, loaded_, {loaded_->engine, state.at(), one.seat}};
      games.narrow(row, view.observation);
      found.append(py::make_tuple(games.bot(row, one.seat), one.seat, view, one.rng, one.answer));
    }
    return found;
  }

  // A row of (row, action) for each move that `play_in_turn` has made since the last call.
  Array<std::int64_t> take_moves() {
    const auto moves = std::exchange(moves_, {});
    return Array<std::int64_t>({std::ssize(moves), py::ssize_t{2}},
                               reinterpret_cast<const std::int64_t*>(moves.data()));
  }

  // In `play_in_turn`: of a bot, and of the engine with its own bots.
  auto take_time(std::size_t bot) { return watches_.at(bot).take(); }
  auto take_engine_time() { return engine_watch_.take(); }

 private:
  static constexpr int kNoRow = GameBatch::kNoRow;
  static constexpr std::size_t kMaxKeptBytes = 64 << 20;  // longer games are kept in part
  static constexpr int kTick = 0, kIsRunning = 1, kRow = 4, kPulseSize = 5;

  // Letting go of the GIL would take longer than a quick bot's move.
  template <class Work>
  void engine_work(const Stopwatch& watch, const Work& work) {
    if (watch.is_quick()) return work();
    play_alone(batch_, work);
  }

  void call(GameBatch& games, int row, const Mover& bot, const py::object& failed) {
    games.timed(row, [&] { call_untimed(games, row, bot, failed); });
  }

  void call_untimed(GameBatch& games, int row, const Mover& bot, const py::object& failed) {
    const GameBatch::Decision due = games.decision(row);
    View& view = view_.unshared([&] { return View{game_, loaded_, games.observation(row)}; });
    view.observation.show(due.state, due.seat);
    games.narrow(row, view.observation);
    rng_.unshared([] { return Rng(); }) = due.rng;
    const py::list legal = list_of_actions(view.observation.legal());
    const bool is_kept = row < kept_rows_ && states_.size() < kMaxKeptBytes;
    if (is_kept) {
      const auto* state = static_cast<const std::byte*>(due.state);
      states_.insert(states_.end(), state, state + state_size_);
      questions_.push_back({row, due.seat, due.rng, kNoAction});
    }
    std::int64_t* pulse = pulse_.mutable_data();
    ++pulse[kTick];
    pulse[kIsRunning] = 1;
    pulse[kRow] = row;
    py::object answer;
    try {
      if (!bot.seed_generators.is_none()) bot.seed_generators(due.rng.seed_for_others());
      const py::object mover =
          bot.function_for.is_none() ? bot.function : bot.function_for(row, due.seat);
      const std::array arguments{view_.object(), legal.ptr(), rng_.object()};
      answer = py::reinterpret_steal<py::object>(
          PyObject_Vectorcall(mover.ptr(), arguments.data(), arguments.size(), nullptr));
      if (!answer) throw py::error_already_set();
    } catch (const py::error_already_set& error) {
      if (error.matches(PyExc_KeyboardInterrupt) || is_from_rules(error)) throw;
      if (error.trace()) PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
      failed(row, py::none(), error.value());
    }
    if (answer) {
      const std::optional<std::int64_t> plain = as_integer(answer);
      const auto action = plain ? plain : submit_choice(games, row, answer);
      if (!action || (plain && !games.submit(row, *plain))) {
        failed(row, answer, py::none());
      } else if (is_kept) {
        questions_.back().answer = *action;
      }
    }
    pulse[kIsRunning] = 0;
  }

  py::object game_;
  std::shared_ptr<const Loaded> loaded_;
  py::object batch_;
  Array<std::int64_t> pulse_;
  std::size_t state_size_;
  Recycled<View> view_;
  Recycled<Rng> rng_;
  Stopwatch engine_watch_;
  std::vector<Stopwatch> watches_;  // by bot
  int kept_rows_ = 0;
  bool keeps_moves_ = false;
  std::vector<Question> questions_;
  std::vector<std::byte> states_;  // of the questions
  std::vector<std::array<std::int64_t, 2>> moves_;
};

}  // namespace

void bind_per_move(py::module_& module) {
  py::class_<PerMoveCaller>(module, "PerMoveCaller", sealed())
      .def("ask", &PerMoveCaller::ask)
      .def("play_in_turn", &PerMoveCaller::play_in_turn)
      .def("keep_questions", &PerMoveCaller::keep_questions)
      .def("keep_moves", &PerMoveCaller::keep_moves)
      .def("questions", &PerMoveCaller::questions)
      .def("take_moves", &PerMoveCaller::take_moves)
      .def("take_time", &PerMoveCaller::take_time)
      .def("take_engine_time", &PerMoveCaller::take_engine_time);
  module.def("per_move_caller",
             [](const py::object& game, const py::object& batch, const Array<std::int64_t>& pulse) {
               return PerMoveCaller(game, batch, pulse);
             });
}

}  // namespace playout::bindings
