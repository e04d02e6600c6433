// A stable: the eight horse cards that a game is played with.
#pragma once

#include <array>
#include <cstdint>

#include "core/options.hpp"
#include "games/longshot/rules/components.hpp"

namespace playout::longshot {

inline constexpr int kMostOnCard = 99;  // the largest price, and the longest odds

struct HorseCard {
  Ability ability = Ability::kNone;
  std::uint8_t price = 0;
  std::array<std::uint8_t, kPlaces> odds{};
  Horses marks = 0;  // at the start
};

using Stable = ByHorse<HorseCard>;

Option stable_option();
// From the name of a built-in stable, or from a table; docs/longshot.md has the format.
Stable read_stable(const Reader& stable);

}  // namespace playout::longshot
