// The way from code that is compiled once into code that is compiled for each processor path.
//
// A file named *.hot.cpp is compiled for each path. The build makes all of a tuned path's symbols
// private to it, except functions that take its `OnPath`. So an entry is declared for any path,
//
//     template <int Number> void work(OnPath<Number> path, int size);
//
// defined in a hot file, and instantiated there for `ThisPath`. A plain call of a hot function
// stays on the caller's path, which for all other files is the baseline.
#pragma once

#include <span>
#include <string_view>

namespace playout {

template <int Number>
struct OnPath {};

#ifdef PLAYOUT_THIS_PATH
using ThisPath = OnPath<PLAYOUT_THIS_PATH>;
#endif

// The paths that were built and that this processor can run, by number. The baseline is 0, and the
// last is the fastest.
std::span<const std::string_view> usable_paths();

// The baseline until another is chosen, which must be done before any work begins.
int chosen_path();
void choose_path(int number);

// Returns `entry(OnPath<chosen_path()>())`. Not for hot files, which would compile every path's
// entry with their own flags.
template <int Number = 0>
decltype(auto) on_chosen_path(const auto& entry) {
  if constexpr (Number + 1 < PLAYOUT_PATH_COUNT) {
    if (Number != chosen_path()) return on_chosen_path<Number + 1>(entry);
  }
  return entry(OnPath<Number>());
}

}  // namespace playout
