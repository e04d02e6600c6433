#include "run/run.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace playout {
namespace {

constexpr std::uint64_t kMaxGrain = 64 * Columns::kRows;

// What one thread has played so far.
class ThreadRun {
 public:
  ThreadRun(const Engine& engine, const Table& table, const Run& run)
      : result{Totals(table), {}},
        engine_(engine),
        table_(table),
        run_(run),
        columns_(table.size()) {}

  // Plays these blocks of the run, and says whether all were finished.
  bool play(std::uint64_t begin, std::uint64_t end) {
    const Deals deals{run_.seed, run_.first_deal + begin, static_cast<int>(end - begin)};
    if (table_.pool() <= 1) return play(deals, {});
    // Deals that have the same company are played together, so that lane kernels can take them.
    sort_by_company(deals);
    for (int first = 0, last = 0; first < deals.count; first = last) {
      const Company company = companies_[offsets_[first]];
      const auto rest = std::span(offsets_).subspan(first, deals.count - first);
      const auto is_same = [&](std::uint32_t row) { return companies_[row] == company; };
      last += static_cast<int>(std::ranges::partition_point(rest, is_same) - rest.begin());
      if (!play({deals.seed, deals.first, last - first, &offsets_[first]}, company)) return false;
    }
    return true;
  }

  RunResult result;

 private:
  // A radix sort: a pass for each place of the company.
  void sort_by_company(const Deals& deals) {
    const int count = deals.count;
    const int players = table_.players();
    const int pool = table_.pool();
    const std::uint64_t origin = deal_counter(deals.seed, deals.first);
    companies_.resize(count);
    offsets_.resize(count + Columns::kRows);
    sorted_.resize(offsets_.size());
    std::array<std::array<int, kMaxPool>, kMaxSeats - 1> counts{};
    for (int row = 0; row < count; ++row) {
      const Company company(mix(origin + (row * kDrawStep)), players, pool);
      for (int place = 0; place < players - 1; ++place) ++counts[place][company[place]];
      companies_[row] = company;
      offsets_[row] = row;
    }
    for (int place = 0; place < players - 1; ++place) {
      std::array<int, kMaxPool>& next = counts[place];
      std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
      for (const std::uint32_t row : std::span(offsets_).first(count)) {
        sorted_[next[companies_[row][place]]++] = row;
      }
      std::swap(offsets_, sorted_);
    }
  }

  bool play(const Deals& deals, Company company) {
    for (int row = 0; row < deals.count; row += Columns::kRows) {
      const int count = std::min(Columns::kRows, deals.count - row);
      if (!play_columns(deals.part(row, count), company)) return false;
    }
    return true;
  }

  bool play_columns(const Deals& deals, Company company) {
    const std::size_t view_size = engine_.info().view_size;
    const std::uint64_t block = deals.first - run_.first_deal;
    Deals finished = deals;
    for (int seating = 0; seating < table_.size(); ++seating) {
      Endpoints ends{run_.from, run_.per_game.final_views, view_size * table_.size()};
      if (ends.final_views != nullptr) {
        ends.final_views += (block * ends.view_stride) + (seating * view_size);
      }
      finished.count =
          engine_.play(table_.lineup(seating, company), finished, ends, columns_[seating]);
    }
    if (finished.count < deals.count) {
      result.failed_deal = deals[finished.count];
      return false;
    }
    result.totals.add(table_, columns_, deals.count);
    run_.per_game.write(table_, columns_, block, deals.count);
    return true;
  }

  const Engine& engine_;
  const Table& table_;
  const Run& run_;
  std::vector<Columns> columns_;
  std::vector<Company> companies_;  // by offset
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint32_t> sorted_;
};

}  // namespace

RunResult play_all(const Engine& engine, const Table& table, const Run& run,
                   std::atomic<std::uint64_t>& deals_done) {
  if (!table.is_all_inside() || table.players() != engine.players()) {
    throw InputError("a run needs a native or compiled bot in each seat of the game");
  }
  if (table.pool() > 1 && (run.per_game.scores != nullptr || run.per_game.final_views != nullptr)) {
    throw InputError("a run with a pool of several keeps no row for each game");
  }
  // Each thread makes its own part, which keeps their memory apart.
  std::vector<std::unique_ptr<ThreadRun>> parts(run.threads);
  std::atomic<bool> failed = false;
  const auto play_range = [&](int index, std::uint64_t begin, std::uint64_t end) {
    if (!parts[index]) parts[index] = std::make_unique<ThreadRun>(engine, table, run);
    if (parts[index]->play(begin, end)) {
      deals_done += end - begin;
    } else {
      failed = true;
    }
  };
  parallel_for(run.deals, engine.info().useful_threads(run.threads), kMaxGrain, play_range, failed);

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
