// What the rules of thumb think things are worth, in hundredths of a point. A change here changes
// the moves of `greedy`, and so its version.
#pragma once

#include <array>

#include "games/copenhagen/rules/components.hpp"

namespace playout::copenhagen::weights {

inline constexpr int kPoint = 100;
inline constexpr int kWin = 20 * kPoint;

// The weights were fitted by self-play. A line's share of its points goes by its filled cells.
inline constexpr std::array<int, kWidth + 1> kRowShare{0, 27, 42, 54, 66, 100};
inline constexpr std::array<int, kWidth + 1> kWindowRowShare{0, 5, 24, 36, 67, 100};
inline constexpr std::array<int, kHeight + 1> kColumnShare{0, 13, 22, 30, 40, 50, 57, 63, 75, 100};
inline constexpr std::array<int, kHeight + 1> kWindowColumnShare{0,  3,  4,  13, 16,
                                                                 25, 35, 52, 84, 100};
inline constexpr int kCoat = 134;
inline constexpr int kOverhang = 14;  // for each empty cell under a filled one
inline constexpr int kEdge = 20;      // for each edge between an empty cell and a filled one
inline constexpr std::array<int, kLargest + 1> kSetOfCards{0, 23, 58, 100, 147, 197};
inline constexpr int kSpareCard = 15;  // one that no tile of its colour needs
inline constexpr int kPatience = 106;  // for taking cards, since small tiles waste turns
using AbilityWorth = std::array<int, kAbilities>;
inline constexpr std::array<int, kAbilities> kAbilityToGain{0, 5, 163, 110, 138};
inline constexpr std::array<int, kAbilities> kAbilityToSpend{0, 19, 51, 56, 87};
inline constexpr int kReadyAllWait = 111;  // "ready all" is better kept until it brings more back
inline constexpr int kLastCards =
    12;  // with fewer above the end card, what is kept loses its worth

}  // namespace playout::copenhagen::weights
