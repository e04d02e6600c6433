// Solutions on disk.
#pragma once

#include <filesystem>

#include "games/gops/solver/solution.hpp"

namespace playout::gops::solver {

inline constexpr std::uint64_t kMostBytesHeld = 64'000'000;

// A file of up to `most_held` bytes is read into memory. A larger one stays open and is read as
// needed. Without `verify` only the header and the length are checked: damaged values then give
// wrong advice, but no read strays outside the file.
Solution load(const std::filesystem::path& path, bool verify,
              std::uint64_t most_held = kMostBytesHeld);

// To a new file. The caller renames it, so that one which is in use never changes.
void save(const Solution& solution, const std::filesystem::path& path);

// Where `solve_to_file` keeps its finished layers until it has them all.
std::filesystem::path partial_path(const std::filesystem::path& path);

// Goes on from the layers of an earlier, unfinished call. If `path` is there already it must be
// this solution, and is loaded.
Solution solve_to_file(const std::shared_ptr<const Plan>& plan, const std::filesystem::path& path,
                       int threads, Progress& progress);

}  // namespace playout::gops::solver
