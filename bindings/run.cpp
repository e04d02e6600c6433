#include "run.hpp"

#include "core/error.hpp"
#include "run/position.hpp"
#include "run/run.hpp"

namespace playout::bindings {
namespace {

void* buffer_of(const py::dict& arrays, const char* name, std::uint64_t bytes) {
  if (!arrays.contains(name)) return nullptr;
  const py::object object = arrays[name];
  if (py::isinstance<py::array>(object)) {
    auto array = py::reinterpret_borrow<py::array>(object);
    const bool is_packed = (array.flags() & py::array::c_style) != 0;
    if (is_packed && std::cmp_equal(array.nbytes(), bytes)) return array.mutable_data();
  }
  throw InputError(std::string(name) + " must be a contiguous array with a row for each game");
}

py::object from_wide(Wide number) {
  if (const auto narrow = static_cast<std::int64_t>(number); narrow == number)
    return py::int_(narrow);
  return (py::int_(static_cast<std::int64_t>(number >> 64)) << py::int_(64)) +
         py::int_(static_cast<std::uint64_t>(number));
}

py::tuple from_moments(const Moments& moments) {
  return py::make_tuple(from_wide(moments.count), from_wide(moments.sum),
                        from_wide(moments.squares));
}

Table make_table(std::vector<std::shared_ptr<Bot>> bots,
                 const std::vector<std::pair<std::vector<int>, std::uint32_t>>& pairs,
                 const Loaded& loaded, int pool, bool is_mixed, bool counts_shares) {
  std::vector<Seating> seatings;
  seatings.reserve(pairs.size());
  for (const auto& [seats, rotation] : pairs) seatings.push_back({seats, rotation});
  return {std::move(bots),
          std::move(seatings),
          loaded.engine->players(),
          {pool, is_mixed, counts_shares}};
}

std::vector<int> company(std::uint64_t seed, std::uint64_t deal, int players, int pool) {
  if (players < 1 || players > kMaxSeats || pool < 1 || pool > kMaxPool) {
    throw InputError("there is no such company");
  }
  const Company drawn(deal_key(seed, deal), players, pool);
  std::vector<int> places(players - 1);
  for (int place = 0; place < players - 1; ++place) places[place] = drawn[place];
  return places;
}

py::tuple play(const Loaded& loaded, const Table& table, std::uint64_t seed, std::uint64_t first,
               std::uint64_t deals, py::handle threads, const std::optional<Position>& from,
               const py::dict& arrays, const py::object& progress) {
  const Run run{
      .seed = seed,
      .first_deal = first,
      .deals = deals,
      .threads = static_cast<int>(integer(threads, "threads", 1, kMaxThreads)),
      .from = state_to_start_from(from, *loaded.engine),
      .per_game = per_game_of(arrays, *loaded.engine, deals * table.size()),
  };
  std::atomic<std::uint64_t> done = 0;
  std::function<void()> report;
  if (!progress.is_none()) report = [&] { call(progress, done.load()); };
  RunResult result{Totals(table), {}};
  without_gil([&] { result = play_all(*loaded.engine, table, run, done); }, report);
  return py::make_tuple(from_totals(result.totals, table.players()), result.failed_deal);
}

}  // namespace

PerGame per_game_of(const py::dict& arrays, const Engine& engine, std::uint64_t games) {
  const std::uint64_t column = games * sizeof(std::int32_t);
  const PerGame per_game{
      static_cast<std::int32_t*>(buffer_of(arrays, "scores", column * engine.players())),
      static_cast<std::int32_t*>(buffer_of(arrays, "ranks", column * engine.players())),
      static_cast<std::int32_t*>(buffer_of(arrays, "lengths", column)),
      static_cast<std::byte*>(buffer_of(arrays, "final_views", games * engine.info().view_size)),
  };
  if (per_game.scores != nullptr && (per_game.ranks == nullptr || per_game.lengths == nullptr)) {
    throw InputError("scores, ranks and lengths go together");
  }
  return per_game;
}

py::tuple from_totals(const Totals& totals, int players) {
  py::list seatings;
  for (const SeatingTotals& seating : totals.seatings) {
    py::list shares;
    py::list scores;
    for (int seat = 0; seat < players; ++seat) {
      shares.append(seating.shares[seat]);
      scores.append(from_moments(seating.scores[seat]));
    }
    seatings.append(
        py::make_tuple(seating.games, seating.draws, from_wide(seating.lengths), shares, scores));
  }
  py::list bot_sums;
  for (const BotSums& own : totals.bot_sums) {
    py::list sums(from_moments(own.shares));
    for (int bot = 0; bot < players; ++bot) sums.append(from_wide(own.products[bot]));
    bot_sums.append(sums);
  }
  py::list meetings;
  for (const Meeting& one : totals.meetings) {
    meetings.append(from_moments(one.net) + from_moments(one.margins) +
                    py::make_tuple(one.ties, one.voids));
  }
  return py::make_tuple(seatings, from_moments(totals.block_shares),
                        from_moments(totals.block_margins), bot_sums, meetings,
                        std::vector<std::pair<int, std::int64_t>>(totals.share_counts.begin(),
                                                                  totals.share_counts.end()));
}

void bind_run(py::module_& module) {
  const py::class_<Table> table(module, "NativeTable", sealed());
  module.attr("WHOLE_WIN") = kWholeWin;
  module.attr("MAX_THREADS") = kMaxThreads;
  module.def("table", &make_table);
  module.def("company", &company);
  module.def("play", &play);
}

}  // namespace playout::bindings
