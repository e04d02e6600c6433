#include "core/cpu_path.hpp"

#include <array>
#include <string>
#include <vector>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "core/error.hpp"

namespace playout {
namespace {

int chosen = 0;

// GCC 12 has one built-in for all of this, but Clang 14 has not.
bool has_x86_64_v3() {
#ifdef __x86_64__
  const auto has_all = [](unsigned leaf, unsigned wanted) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & wanted) == wanted;
  };
  // The built-in also checks that the system saves the wide registers.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
         has_all(1, bit_MOVBE | bit_F16C | bit_POPCNT) && has_all(0x80000001, bit_LZCNT);
#else
  return false;
#endif
}

bool has_x86_64_v4() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

struct Path {
  std::string_view name;
  bool (*is_supported)();
};

// In the order of cmake/paths.cmake. Each needs all that the one before it needs.
constexpr std::array kPaths{Path{"baseline", [] { return true; }}, Path{"v3", has_x86_64_v3},
                            Path{"v4", has_x86_64_v4}};

}  // namespace

std::span<const std::string_view> usable_paths() {
  static const auto names = [] {
    std::vector<std::string_view> found;
    for (const Path& path : std::span(kPaths).first<PLAYOUT_PATH_COUNT>()) {
      if (!path.is_supported()) break;
      found.push_back(path.name);
    }
    return found;
  }();
  return names;
}

int chosen_path() { return chosen; }

void choose_path(int number) {
  if (number < 0 || number >= std::ssize(usable_paths())) {
    throw InputError("there is no processor path " + std::to_string(number) + " here");
  }
  chosen = number;
}

}  // namespace playout
