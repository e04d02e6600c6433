#include "run/run.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace playout {
namespace {

constexpr std::uint64_t kMaxGrain = 64 * Columns::kRows;

// What one thread has played so far.
struct ThreadRun {
  explicit ThreadRun(const Table& table) : result{Totals(table), {}}, columns(table.size()) {}

  // Plays up to Columns::kRows blocks, and says whether all were finished.
  bool play(const Engine& engine, const Table& table, const Run& run, std::uint64_t block,
            int count) {
    const std::size_t view_size = engine.info().view_size;
    Deals deals{run.seed, run.first_deal + block, count};
    for (int seating = 0; seating < table.size(); ++seating) {
      Endpoints ends{run.from, run.per_game.final_views, view_size * table.size()};
      if (ends.final_views != nullptr) {
        ends.final_views += (block * ends.view_stride) + (seating * view_size);
      }
      deals.count = engine.play(table.lineup(seating), deals, ends, columns[seating]);
    }
    if (deals.count < count) {
      result.failed_deal = deals.first + deals.count;
      return false;
    }
    result.totals.add(table, columns, count);
    run.per_game.write(table, columns, block, count);
    return true;
  }

  RunResult result;
  std::vector<Columns> columns;
};

}  // namespace

RunResult play_all(const Engine& engine, const Table& table, const Run& run,
                   std::atomic<std::uint64_t>& deals_done) {
  if (!table.is_all_inside() || table.players() != engine.players()) {
    throw InputError("a run needs a native or compiled bot in each seat of the game");
  }
  // Each thread makes its own part, which keeps their memory apart.
  std::vector<std::unique_ptr<ThreadRun>> parts(run.threads);
  std::atomic<bool> failed = false;
  const auto play_range = [&](int index, std::uint64_t begin, std::uint64_t end) {
    if (!parts[index]) parts[index] = std::make_unique<ThreadRun>(table);
    for (std::uint64_t block = begin; block < end; block += Columns::kRows) {
      const int count = static_cast<int>(std::min<std::uint64_t>(Columns::kRows, end - block));
      if (parts[index]->play(engine, table, run, block, count)) continue;
      failed = true;
      return;
    }
    deals_done += end - begin;
  };
  parallel_for(run.deals, run.threads, kMaxGrain, play_range, failed);

  RunResult all{Totals(table), {}};
  for (const auto& part : parts) {
    if (!part) continue;
    all.totals += part->result.totals;
    const auto deal = part->result.failed_deal;
    if (deal) all.failed_deal = std::min(*deal, all.failed_deal.value_or(*deal));
  }
  return all;
}

}  // namespace playout
