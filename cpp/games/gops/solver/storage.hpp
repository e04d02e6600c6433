// Solutions on disk.
#pragma once

#include <filesystem>

#include "games/gops/solver/solution.hpp"

namespace playout::gops::solver {

// Maps the file. Without `verify` only its header and its length are checked: damaged values then
// give wrong advice, but no read strays outside the file.
Solution load(const std::filesystem::path& path, bool verify);

// To a new file. The caller renames it, so that one which is in use, and mapped, never changes.
void save(const Solution& solution, const std::filesystem::path& path);

// Where `solve_to_file` keeps its finished layers until it has them all.
std::filesystem::path partial_path(const std::filesystem::path& path);

// Goes on from the layers of an earlier, unfinished call. If `path` is there already it must be
// this solution, and is loaded.
Solution solve_to_file(const std::shared_ptr<const Plan>& plan, const std::filesystem::path& path,
                       int threads, Progress& progress);

}  // namespace playout::gops::solver
