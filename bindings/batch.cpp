#include "batch.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "moves.hpp"
#include "rng.hpp"
#include "run.hpp"

namespace playout::bindings {
namespace {

using Rows = Array<std::int32_t>;

class PyBatch {
 public:
  PyBatch(py::object game, const Table& table, std::uint64_t seed, int rows)
      : game_(std::move(game)),
        loaded_(loaded_of(game_)),
        batch_(loaded_->engine, table, seed, rows) {}

  void start(const Rows& rows, const Array<std::int64_t>& deals, const Rows& seatings) {
    require_same_size(rows, deals);
    require_same_size(rows, seatings);
    for (py::ssize_t index = 0; index < rows.size(); ++index) {
      batch().start(rows.data()[index], deals.data()[index], seatings.data()[index]);
    }
  }

  void start_from(const std::optional<Position>& from) { batch().start_from(from); }
  void record(double explore) { batch().record(explore); }

  void set_clocks(double limit, double reserve) { batch().set_clocks({limit, reserve}); }

  void timed(int row, const py::object& move) {
    batch().timed(row, [&] { call(move); });
  }

  // For one call that moves in many games. Says whether it has kept within the limit of a single
  // move, and without a look at the clock; only then do its moves stand.
  bool timed_together(const py::object& moves) {
    const MoveClock clock({clocks().limit(), 0});
    call(moves);
    return !clock.was_read() && clock.charged() <= clock.allowance().limit;
  }

  // Of the games in the first rows. By bot, its (seconds, moves, whether it has read its clock);
  // and for each game that was lost on time, (row, bot, the seconds that were allowed).
  py::tuple clock_report(int rows) {
    std::map<int, std::tuple<double, std::int64_t, bool>> uses;
    py::list overruns;
    for (int row = 0; row < std::min(rows, batch().size()); ++row) {
      for (int seat = 0; seat < loaded_->engine->players(); ++seat) {
        const SeatClocks::Use& use = clocks().use(row, seat);
        auto& [seconds, moves, was_read] = uses[batch().bot(row, seat)];
        seconds += use.seconds;
        moves += use.moves;
        was_read = was_read || use.was_read;
      }
      if (const std::optional<double> allowed = clocks().overrun(row)) {
        overruns.append(py::make_tuple(row, batch().forfeiter(row), *allowed));
      }
    }
    return py::make_tuple(uses, overruns);
  }

  // The scores and the ranks, if the game is over.
  std::optional<std::pair<std::vector<int>, std::vector<int>>> ending(int row) {
    if (!batch().is_over(row)) return std::nullopt;
    const Outcome outcome = batch().outcome(row);
    const int players = loaded_->engine->players();
    return {{{outcome.scores.begin(), outcome.scores.begin() + players},
             {outcome.ranks.begin(), outcome.ranks.begin() + players}}};
  }

  py::dict moves(std::size_t rows) {
    const auto games = batch().trajectories();
    return from_trajectories(games.first(std::min(rows, games.size())));
  }

  void start_rollouts(const View& view, int playouts, std::uint64_t first_deal, py::handle rng) {
    batch().start_rollouts(view.observation, playouts, first_deal, rng_of(rng));
  }

  // Of the win, out of kWholeWin, in the first rows.
  Array<int> shares(int rows, int seat) {
    std::vector<int> shares(std::clamp(rows, 0, batch().size()));
    if (seat < 0 || seat >= loaded_->engine->players()) throw InputError("there is no such seat");
    for (int row = 0; int& share : shares) share = batch().outcome(row++).share(seat);
    return array_of(shares);
  }

  void advance(py::handle threads) {
    const auto count = static_cast<int>(integer(threads, "threads", 1, kMaxThreads));
    play_alone([&] { batch_.advance(count); });
  }

  void play_alone(const std::function<void()>& work) {
    batch();
    is_advancing_ = true;
    try {
      without_gil(work);
    } catch (const std::exception&) {
      is_advancing_ = false;
      throw;
    }
    is_advancing_ = false;
  }

  Rows waiting(int bot) { return array_of(batch().waiting(bot)); }
  View view(int row) { return {game_, loaded_, batch().observation(row)}; }
  std::uint64_t seed(int row) { return batch().seed(row); }
  Rng rng(int row) { return batch().decision(row).rng; }
  void forfeit(int row, bool is_void) {
    batch().forfeit(row, is_void ? GameBatch::kVoidMove : kNoAction);
  }

  py::tuple where(int row) {
    return py::make_tuple(batch().deal(row), batch().seating(row), batch().seat(row));
  }
  int bot(int row) { return batch().bot(row, batch().seat(row)); }
  std::vector<int> bots(int row) {
    std::vector<int> by_seat(loaded_->engine->players());
    for (int seat = 0; seat < std::ssize(by_seat); ++seat) by_seat[seat] = batch().bot(row, seat);
    return by_seat;
  }

  // The arguments of a batched bot. They are new for each call, so the bot may keep them.
  py::tuple observe(const Rows& rows) {
    py::array views = loaded_->new_views(rows.size());
    Array<bool> masks({rows.size(), py::ssize_t{loaded_->engine->action_count()}});
    BatchRng rngs{std::vector<Rng>(rows.size()), std::vector<std::int64_t>(rows.size())};
    batch().show(items_of(rows), {static_cast<std::byte*>(views.mutable_data()),
                                  reinterpret_cast<std::uint8_t*>(masks.mutable_data()),
                                  rngs.rows.data(), rngs.deals.data()});
    rngs.batch = py::cast(this);
    rngs.batch_rows = rows;
    return py::make_tuple(views, masks, std::move(rngs));
  }

  // Returns the places in `rows` whose action was refused.
  std::vector<int> submit(const Rows& rows, const Array<std::int64_t>& actions) {
    require_same_size(rows, actions);
    return batch().submit(items_of(rows), actions.data());
  }

  // As `submit`, with what the bot says of its moves. Either array may be missing.
  std::vector<int> submit_choices(const Rows& rows, const Array<std::int64_t>& actions,
                                  const std::optional<Array<double>>& policies,
                                  const std::optional<Array<double>>& values) {
    require_same_size(rows, actions);
    if (values) require_same_size(rows, *values);
    const py::ssize_t width = policies ? loaded_->engine->action_count() : 0;
    if (policies && policies->size() != rows.size() * width)
      throw InputError("give a policy for each row");
    std::vector<int> refused;
    for (int index = 0; index < rows.size(); ++index) {
      const std::span policy(policies ? policies->data() + (index * width) : nullptr, width);
      const auto value = values ? std::optional(values->data()[index]) : std::nullopt;
      if (!batch().submit(rows.data()[index], actions.data()[index], policy, value))
        refused.push_back(index);
    }
    return refused;
  }

  // Asks a native bot in each row, and returns the rows in which it failed.
  Rows ask_native(const Rows& rows, const Bot& bot, py::handle threads,
                  Array<std::int64_t>& current_row) {
    const auto count = static_cast<int>(integer(threads, "threads", 1, kMaxThreads));
    std::int64_t& current = current_row.mutable_at(0);
    std::vector<std::int32_t> left(rows.data(), rows.data() + rows.size());
    play_alone([&] { batch_.ask(left, bot, count, current); });
    std::erase_if(left, [&](int row) { return !batch_.is_waiting(row); });
    return array_of(left);
  }

  Array<std::int64_t> last_moves(const Rows& rows) {
    Array<std::int64_t> moves(rows.size());
    std::int64_t* move = moves.mutable_data();
    const GameBatch& games = batch();
    for (const int row : items_of(rows)) *move++ = games.last_move(row);
    return moves;
  }

  py::tuple collect(int blocks, const py::dict& arrays) {
    const Table& table = batch().table();
    if (blocks < 0 || blocks > batch().size() / table.size()) throw InputError("too many blocks");
    const PerGame per_game = per_game_of(arrays, *loaded_->engine, blocks * table.size());
    return from_totals(batch().collect(blocks, per_game), table.players());
  }

  // `advance` releases the GIL, and another Python thread must not get in meanwhile.
  GameBatch& batch() {
    if (is_advancing_) throw InputError("these games are being played by another thread");
    return batch_;
  }

 private:
  const SeatClocks& clocks() {
    const std::optional<SeatClocks>& found = batch().clocks();
    if (!found) throw InputError("these games have no clocks");
    return *found;
  }

  static void require_same_size(const py::array& rows, const py::array& values) {
    if (rows.size() != values.size()) throw InputError("give one value for each row");
  }

  py::object game_;
  std::shared_ptr<const Loaded> loaded_;
  GameBatch batch_;
  bool is_advancing_ = false;
};

}  // namespace

GameBatch& games_of(py::handle batch) { return batch.cast<PyBatch&>().batch(); }

void play_alone(py::handle batch, const std::function<void()>& work) {
  batch.cast<PyBatch&>().play_alone(work);
}

void bind_batch(py::module_& module) {
  py::class_<PyBatch>(module, "GameBatch", sealed())
      .def("start", &PyBatch::start)
      .def("start_from", &PyBatch::start_from)
      .def("record", &PyBatch::record)
      .def("moves", &PyBatch::moves)
      .def("start_rollouts", &PyBatch::start_rollouts)
      .def("shares", &PyBatch::shares)
      .def("advance", &PyBatch::advance)
      .def("waiting", &PyBatch::waiting)
      .def("where", &PyBatch::where)
      .def("bot", &PyBatch::bot)
      .def("bots", &PyBatch::bots)
      .def("view", &PyBatch::view)
      .def("seed", &PyBatch::seed)
      .def("rng", &PyBatch::rng)
      .def("observe", &PyBatch::observe)
      .def("submit", &PyBatch::submit)
      .def("submit_choices", &PyBatch::submit_choices)
      .def("ask_native", &PyBatch::ask_native)
      .def("last_moves", &PyBatch::last_moves)
      .def("forfeit", &PyBatch::forfeit, "row"_a, "is_void"_a = false)
      .def("set_clocks", &PyBatch::set_clocks)
      .def("timed", &PyBatch::timed)
      .def("timed_together", &PyBatch::timed_together)
      .def("clock_report", &PyBatch::clock_report)
      .def("ending", &PyBatch::ending)
      .def("collect", &PyBatch::collect);
  module.attr("VOID_MOVE") = GameBatch::kVoidMove;
  module.def("batch", [](const py::object& game, const Table& table, std::uint64_t seed, int rows) {
    return PyBatch(game, table, seed, rows);
  });
}

}  // namespace playout::bindings
