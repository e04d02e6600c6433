// The state of Copenhagen, what one seat sees of it, and what an action id means.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "games/copenhagen/rules/actions.hpp"

namespace playout::copenhagen {

enum class Rules { kRace, kEndCard };
constexpr Coats coats_under(Rules rules) {
  return rules == Rules::kRace ? kRaceCoats : kEndCardCoats;
}
inline constexpr std::array<std::string_view, 2> kRulesNames{"race", "end_card"};

// The decision that is being asked.
enum class Phase { kTurn, kDiscard, kSecondAction, kPay, kBonus, kOver };
inline constexpr std::array<std::string_view, 6> kPhaseNames{"turn", "discard", "second_action",
                                                             "pay",  "bonus",   "over"};

enum class Ending { kNone, kPoints, kNoPlace, kTurns, kEndCard };
inline constexpr std::array<std::string_view, 5> kEndingNames{"none", "points", "no_place",
                                                              "turn_limit", "end_card"};

enum class Status { kUnowned, kReady, kSpent };
inline constexpr std::array<std::string_view, 3> kStatusNames{"unowned", "ready", "spent"};

struct Player {
  // Apart from `known`, or the compiler would update both in one vector, which is slow to read
  // back.
  Counts hand;
  Facade facade;
  // The patterns that were found to have no place, since the facade last changed. It only saves
  // work.
  Patterns placeless = 0;
  Counts known;                          // the part of the hand that everyone has seen
  std::uint16_t owned = bit(kAnyCards);  // Abilities
  std::uint16_t ready = bit(kAnyCards);
  std::int16_t score = 0;
  bool used_ready_all = false;  // only under `race`, which allows it once
  bool is_survey_due = false;   // which would find `placeless`

  constexpr bool is_ready(Ability ability) const { return has(ready, ability); }
  // A byte with the Status of each ability.
  constexpr std::uint64_t statuses() const { return (2 * kOnesOf[owned]) - kOnesOf[ready]; }
  constexpr Status status(int ability) const {
    return static_cast<Status>((statuses() >> (8 * ability)) & 0xff);
  }
  constexpr void set_status(int ability, Status status) {
    owned = (owned & ~bit(ability)) | (status != Status::kUnowned ? bit(ability) : 0);
    ready = (ready & ~bit(ability)) | (status == Status::kReady ? bit(ability) : 0);
  }
};

struct State {
  ByPlayer<Player> players;
  Supply supply;
  Pile pile;
  Counts discards;
  std::array<Counts, kSlots + 1> harbour;  // a card in each, but none in kNoSlot
  int white_tiles = kWhiteTiles;
  int turn = 1;  // the one in progress, or the last one
  int mover = 0;
  Phase phase = Phase::kTurn;
  Ending ending = Ending::kNone;
  int bonuses = 0;                // earned and not yet taken
  int colour_to_pay = kNoColour;  // these two only in Phase::kPay
  int price = 0;
  unsigned gaps = 0;  // the empty slots of the harbour, whose entries mean nothing
  bool reshuffled = false;
  bool room_is_certain = false;  // a tile fitted somewhere, and nothing was built since

  constexpr int card_in(int slot) const {
    return has(gaps, slot) ? kNoColour : harbour[slot].colour();
  }

  constexpr Counts cards_of(const Take& take) const {
    return harbour[take.order[0]] + harbour[take.order[1]] + harbour[take.order[2]];
  }
};

// A cell of a view's facade is 0, or its colour plus 1, or white.
inline constexpr int kWhiteCode = kColours + 1;

using Grid = std::array<std::array<std::uint8_t, kWidth>, kHeight>;  // [y][x]

struct View {
  std::int32_t seat;
  std::int32_t players;
  std::int32_t to_act;
  std::int32_t phase;
  std::int32_t ending;
  std::int32_t turn;
  std::int32_t colour_to_pay;
  std::int32_t price;
  std::int32_t bonuses;
  std::array<std::int32_t, kSlots> harbour;
  ByColour<std::int32_t> hand;
  ByPlayer<ByColour<std::int32_t>> known;
  ByPlayer<std::int32_t> unknown;
  ByColour<std::int32_t> unseen;
  ByColour<std::int32_t> discards;
  ByColour<std::int32_t> pile;
  std::int32_t pile_size;
  ByColour<BySize<std::int32_t>> supply;
  std::int32_t white_tiles;
  ByPlayer<std::int32_t> scores;
  ByPlayer<std::array<std::int32_t, kAbilities>> abilities;
  ByPlayer<std::uint8_t> used_ready_all;
  std::uint8_t reshuffled;
  ByPlayer<Grid> facades;
  ByPlayer<Grid> windows;
};

struct ActionInfo {
  std::int32_t kind = 0;
  std::int32_t colour = kNoColour;
  std::int32_t size = 0;
  std::int32_t changed = 0;
  std::int32_t ability = -1;
  std::uint8_t discount = 0;
  std::array<std::uint8_t, kSlots> slots{};
  Grid cells{};
  Grid brick{};
};

}  // namespace playout::copenhagen
