// What is printed on the board, the dice, the sheets and the cards. Horses count from 0 in the
// code, and from 1 wherever a person sees them. "One source" marks a fact that was found in one
// place only, and "stand-in" one of this project's own.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>

#include "core/containers.hpp"

namespace playout::longshot {

inline constexpr int kMaxPlayers = 8;
inline constexpr int kHorses = 8;
inline constexpr int kNoHorse = -1;
inline constexpr int kPlaces = 3;
inline constexpr int kNoBetLine = 12;  // the first position past it
inline constexpr int kFinish = 16;     // in every lane: one source
inline constexpr std::array<std::uint8_t, 6> kMovementDie{1, 2, 2, 2, 3, 3};
inline constexpr std::array<int, kPlaces> kPurse{35, 25, 15};
inline constexpr int kStartingCash = 12;
inline constexpr int kWilds = 3;
inline constexpr int kLargestBet = 3;
inline constexpr int kSetValue = 5;

// A race has no longest length, so counters stop here. Even at odds of 99 a score then fits.
inline constexpr int kMostMoney = 1'000'000;
inline constexpr int kMostRounds = 1'000'000'000;

template <class Item>
using ByHorse = std::array<Item, kHorses>;
template <class Item>
using ByPlayer = std::array<Item, kMaxPlayers>;

using Horses = std::uint8_t;  // a bit for each horse
inline constexpr Horses kAllHorses = 0xff;

// The concession grid (one source), and the starting cards (stand-ins).

inline constexpr int kSide = 4;
inline constexpr int kCells = kSide * kSide;
using Cells = std::uint16_t;  // a bit for each cell, row by row

inline constexpr std::array<std::uint8_t, kCells> kGrid{8, 3, 5, 6,  //
                                                        4, 7, 1, 2,  //
                                                        2, 8, 6, 3,  //
                                                        7, 1, 4, 5};

inline constexpr std::array<std::string_view, kCells> kCellNames{
    "r1c1", "r1c2", "r1c3", "r1c4", "r2c1", "r2c2", "r2c3", "r2c4",
    "r3c1", "r3c2", "r3c3", "r3c4", "r4c1", "r4c2", "r4c3", "r4c4"};

constexpr Cells row_through(int cell) { return 0x000f << (cell / kSide * kSide); }
constexpr Cells column_through(int cell) { return 0x1111 << (cell % kSide); }

constexpr int full_rows(Cells crossed) {
  const unsigned pairs = crossed & (crossed >> 1);
  return count_of(pairs & (pairs >> 2) & column_through(0));
}

constexpr int full_columns(Cells crossed) {
  const unsigned pairs = crossed & (crossed >> kSide);
  return count_of(pairs & (pairs >> (2 * kSide)) & row_through(0));
}

constexpr int full_lines(Cells crossed) { return full_rows(crossed) + full_columns(crossed); }

struct StartingCard {
  struct Bet {
    int dollars;
    int number;  // of the horse
  };
  std::array<int, kSide> columns;  // of the crossed cell in each row, from 1
  std::array<Bet, 2> bets;
};

inline constexpr std::array<StartingCard, 8> kStartingCards{{
    {{4, 2, 1, 3}, {{{3, 1}, {3, 5}}}},
    {{1, 2, 4, 3}, {{{3, 2}, {3, 6}}}},
    {{1, 4, 3, 2}, {{{2, 3}, {4, 7}}}},
    {{2, 4, 3, 1}, {{{2, 4}, {4, 8}}}},
    {{2, 1, 3, 4}, {{{2, 1}, {4, 7}}}},
    {{3, 1, 4, 2}, {{{2, 2}, {4, 8}}}},
    {{4, 3, 2, 1}, {{{3, 3}, {3, 5}}}},
    {{2, 3, 1, 4}, {{{3, 4}, {3, 6}}}},
}};

// The bonuses.

enum class Bonus : std::uint8_t {
  kCash,
  kFreeBet,
  kTwoForward,
  kTwoBack,
  kOneForward,
  kOneBack,
  kHelmet,
  kJersey,
  kFreeHorse,
  kNone,
};

inline constexpr int kBonuses = static_cast<int>(Bonus::kNone);
inline constexpr std::array<std::string_view, kBonuses + 1> kBonusNames{
    "cash",     "free_bet", "two_forward", "two_back",   "one_forward",
    "one_back", "helmet",   "jersey",      "free_horse", "none"};
inline constexpr std::array<std::uint8_t, kBonuses> kBonusBoxes{3, 2, 1, 1, 1, 1, 1, 1, 1};

constexpr bool moves_two(Bonus bonus) {
  return bonus == Bonus::kTwoForward || bonus == Bonus::kTwoBack;
}
constexpr bool moves_back(Bonus bonus) {
  return bonus == Bonus::kTwoBack || bonus == Bonus::kOneBack;
}
constexpr bool moves_horses(Bonus bonus) {
  return bonus >= Bonus::kTwoForward && bonus <= Bonus::kOneBack;
}
// How far a moving bonus takes each of its horses; backwards is negative.
constexpr int steps_of(Bonus bonus, int further) {
  return ((moves_two(bonus) ? 2 : 3) + further) * (moves_back(bonus) ? -1 : 1);
}

// The abilities, in the order of the stables a, b and c (the grouping is a stand-in).

enum class Ability : std::uint8_t {
  kNone,
  kChainReaction,
  kTooLucky,
  kScatterShot,
  kEarlyBirdSpecial,
  kLaundryDay,
  kMiracleWorker,
  kStickyFingers,
  kProductPlacement,
  kGoldenCorral,
  kSilverSpoon,
  kPayItForward,
  kDoubleCrosser,
  kFancyHat,
  kPartnerInCrime,
  kFairPlay,
  kDonutDollie,
  kStrungAlong,
  kPieInTheSky,
  kRecedingMareLine,
  kThreeFourFive,
  kCharleyHorse,
  kLoneRanger,
  kBreadLine,
  kMagicHateBall,
};

inline constexpr std::array<std::string_view, 25> kAbilityNames{
    "none",           "chain_reaction",     "too_lucky",
    "scatter_shot",   "early_bird_special", "laundry_day",
    "miracle_worker", "sticky_fingers",     "product_placement",
    "golden_corral",  "silver_spoon",       "pay_it_forward",
    "double_crosser", "fancy_hat",          "partner_in_crime",
    "fair_play",      "donut_dollie",       "strung_along",
    "pie_in_the_sky", "receding_mare_line", "three_four_five",
    "charley_horse",  "lone_ranger",        "bread_line",
    "magic_hate_ball"};

using Abilities = std::uint32_t;  // a bit for each ability

constexpr Abilities set_of(std::same_as<Ability> auto... abilities) {
  return (Abilities{0} | ... | bit(static_cast<int>(abilities)));
}

inline constexpr int kFancyHatPays = 1;  // one source
inline constexpr int kPieInTheSkyCosts = 10;
inline constexpr int kBreadLinePays = 3;  // for each row: one source

// The "die" ability that each face of the horse die sets off.
inline constexpr ByHorse<Abilities> kDieAbilities{0,
                                                  set_of(Ability::kTooLucky),
                                                  0,
                                                  0,
                                                  0,
                                                  0,
                                                  set_of(Ability::kFairPlay),
                                                  set_of(Ability::kMagicHateBall)};

template <class Enum, std::size_t Count>
constexpr std::string_view name_of(Enum value, const std::array<std::string_view, Count>& names) {
  return names[static_cast<int>(value)];
}

}  // namespace playout::longshot
