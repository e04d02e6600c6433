// What is in the box, as data. "One source" marks a fact that was found in one place only.
#pragma once

#include <array>
#include <string_view>

namespace playout::copenhagen {

inline constexpr int kMinPlayers = 2;
inline constexpr int kMaxPlayers = 4;
inline constexpr int kWinningScore = 12;  // unless house rules set another target
inline constexpr int kLowestTarget = 6;
inline constexpr int kHighestTarget = 20;
inline constexpr int kTurnLimit = 400;

inline constexpr int kColours = 5;
inline constexpr int kNoColour = -1;
inline constexpr std::array<std::string_view, kColours> kColourNames{"red", "yellow", "green",
                                                                     "blue", "purple"};

template <class Item>
using ByPlayer = std::array<Item, kMaxPlayers>;
template <class Item>
using ByColour = std::array<Item, kColours>;

// The facade. x counts from the left and y from the ground.
inline constexpr int kWidth = 5;
inline constexpr int kHeight = 9;
inline constexpr int kRowPoints = 1;  // a line of windows scores double
inline constexpr int kColumnPoints = 2;

struct Point {
  int x = 0;
  int y = 0;
};
inline constexpr std::array<Point, 4> kCoatsOnCells{{{2, 2}, {4, 4}, {1, 6}, {3, 8}}};
inline constexpr std::array<int, 3> kCoatsBesideRows{1, 3, 5};

// The tiles: W is a window, # the brick, and / starts the next row.
inline constexpr int kSmallest = 2;
inline constexpr int kLargest = 5;
inline constexpr int kSizes = kLargest - kSmallest + 1;
template <class Item>
using BySize = std::array<Item, kSizes>;

inline constexpr ByColour<BySize<std::string_view>> kTileDrawings{{
    {"#W", "WW/#.", "WW/#W", ".WW/#WW"},
    {"#W", "WW/#.", ".WW/W#.", "W../WWW/..#"},
    {"#W", "#WW", "WWW/.#.", ".W./#WW/.W."},
    {"#W", "WW/#.", "..W/#WW", "..W/#WW/..W"},
    {"#W", "#WW", "#WWW", "#WWWW"},
}};

constexpr BySize<int> copies_of_tiles(int players) {
  if (players == 2) return {2, 2, 2, 1};
  if (players == 3) return {2, 3, 2, 1};
  return {3, 3, 3, 1};
}
inline constexpr int kWhiteTiles = 12;

// The cards.
constexpr int cards_per_colour(int players) { return players == 3 ? 12 : 14; }  // 12: one source
inline constexpr int kSlots = 7;
inline constexpr int kHandLimit = 7;  // unless house rules set another
inline constexpr int kLowestHandLimit = 5;
inline constexpr int kHighestHandLimit = 10;
inline constexpr int kMostTaken = 3;
inline constexpr int kMostInHand = kHighestHandLimit + kMostTaken;
inline constexpr ByPlayer<int> kStartingCards{2, 3, 3, 4};
inline constexpr int kMostUnderEndCard = 9;

enum Ability { kAnyCards, kAdditionalCard, kDiscount, kChangeOfColours, kBothActions };
inline constexpr int kAbilities = 5;
inline constexpr std::array<std::string_view, kAbilities> kAbilityNames{
    "any_cards", "additional_card", "discount", "change_of_colours", "both_actions"};

}  // namespace playout::copenhagen
