// The way from code that is compiled once into code that is compiled for each processor path.
//
// A file named *.hot.cpp is compiled for the baseline and for AVX2. One named *.wide.cpp is
// compiled for AVX-512 too, which only vector code gains from. The build makes all of a tuned
// path's symbols private to it, except functions that take its `OnPath`. So an entry is declared
// for any path,
//
//     template <int Number> void work(OnPath<Number> path, int size);
//
// defined in such a file, and instantiated there for `ThisPath`. A plain call stays on the caller's
// path if that has the function, and otherwise goes to the baseline.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace playout {

template <int Number>
struct OnPath {};

#ifdef PLAYOUT_THIS_PATH
using ThisPath = OnPath<PLAYOUT_THIS_PATH>;
#endif

// The size of a vector register on this path. What depends on it must not leave the path.
#ifdef __AVX512BW__
inline constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
inline constexpr int kVectorBytes = 32;
#else
inline constexpr int kVectorBytes = 16;
#endif

// The paths that were built and that this processor can run, by number. The baseline is 0, and the
// last is the fastest.
std::span<const std::string_view> usable_paths();

// The baseline until another is chosen, which must be done before any work begins.
int chosen_path();
void choose_path(int number);

// Returns `entry(OnPath<chosen_path()>())`, for an entry in a wide file.
template <int Last = PLAYOUT_PATH_COUNT - 1>
decltype(auto) on_wide_path(const auto& entry) {
  if constexpr (Last > 0) {
    if (chosen_path() < Last) return on_wide_path<Last - 1>(entry);
  }
  return entry(OnPath<Last>());
}

// The same for an entry in a hot file.
decltype(auto) on_hot_path(const auto& entry) {
  return on_wide_path<std::min(PLAYOUT_PATH_COUNT - 1, 1)>(entry);
}

}  // namespace playout
