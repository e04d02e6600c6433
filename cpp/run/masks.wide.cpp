#include "run/masks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "core/containers.hpp"
#include "core/lanes.hpp"

namespace playout {
namespace {

constexpr std::size_t kRun = 64;

// A bit for each of kRun cells.
std::uint64_t set_cells(const std::uint8_t* cells) {
  std::uint64_t set = 0;
  for (std::size_t first = 0; first < kRun; first += lanes::kCount) {
    lanes::Bytes bytes;
    std::memcpy(&bytes, cells + first, sizeof bytes);
    set |= lanes::not_zero(bytes) << first;
  }
  return set;
}

constexpr std::size_t kStretch = 8 * kRun;

bool is_clear(const std::uint8_t* cells) {
  lanes::Bytes any{};
#pragma GCC unroll 8
  for (std::size_t first = 0; first < kStretch; first += lanes::kCount) {
    lanes::Bytes bytes;
    std::memcpy(&bytes, cells + first, sizeof bytes);
    any |= bytes;
  }
  return lanes::not_zero(any) == 0;
}

// As `set_cells`, for the end of a row. It reads on into the next rows, if there are enough.
std::uint64_t last_set_cells(const std::uint8_t* cells, std::size_t count,
                             const std::uint8_t* end) {
  if (std::cmp_greater_equal(end - cells, kRun))
    return set_cells(cells) & ((std::uint64_t{1} << count) - 1);
  std::array<std::uint8_t, kRun> padded{};
  std::copy_n(cells, count, padded.begin());
  return set_cells(padded.data());
}

}  // namespace

template <int Number>
std::size_t draw_columns(OnPath<Number> /*path*/, const std::uint8_t* cells, std::size_t width,
                         std::span<Rng> rngs, std::int64_t* columns) {
  struct Run {
    std::uint64_t set;
    std::size_t first;
  };
  const std::uint8_t* const end = cells + (rngs.size() * width);
  const std::size_t in_whole_runs = width - (width % kRun);
  std::vector<Run> runs((width / kRun) + 1);  // those with a cell that is set
  for (std::size_t row = 0; row < rngs.size(); ++row, cells += width) {
    Run* next = runs.data();
    std::uint32_t count = 0;
    const auto note = [&](std::uint64_t set, std::size_t first) {
      *next = {set, first};
      next += set != 0;
      count += count_of(set);
    };
    for (std::size_t first = 0; first < in_whole_runs; first += kRun) {
      note(set_cells(cells + first), first);
      if (first % kStretch != 0) continue;
      while (first + kStretch < in_whole_runs && is_clear(cells + first + kRun)) first += kStretch;
    }
    note(last_set_cells(cells + in_whole_runs, width % kRun, end), in_whole_runs);
    if (count == 0) return row;
    std::uint32_t rank = rngs[row].below(count);
    const Run* run = runs.data();
    for (; std::cmp_greater_equal(rank, count_of(run->set)); ++run) rank -= count_of(run->set);
    columns[row] = static_cast<std::int64_t>(run->first) + nth(run->set, static_cast<int>(rank));
  }
  return rngs.size();
}

template std::size_t draw_columns(ThisPath, const std::uint8_t*, std::size_t, std::span<Rng>,
                                  std::int64_t*);

}  // namespace playout
