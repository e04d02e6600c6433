// The fields of a view, and how each enters its tensor.
#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {
namespace {

constexpr std::array<std::string_view, kWhiteCode + 1> kCellNames{
    "empty",         kColourNames[0], kColourNames[1], kColourNames[2],
    kColourNames[3], kColourNames[4], "white"};

}  // namespace

Fields Game::view_fields() {
  constexpr Encoding kInHand = capped(kHandLimit + kMostTaken, kMostInHand);
  constexpr Encoding kOfColour = scaled(cards_per_colour(kMaxPlayers));
  return {
      field("seat", &View::seat, one_hot(0, kMaxPlayers - 1)),
      field("players", &View::players, scaled(kMaxPlayers)),
      field("to_act", &View::to_act, one_hot(0, kMaxPlayers - 1)),
      field("phase", &View::phase, labelled(kPhaseNames)),
      field("ending", &View::ending, labelled(kEndingNames)),
      field("turn", &View::turn, scaled(kTurnLimit)),
      field("colour_to_pay", &View::colour_to_pay, labelled(kColourNames)),
      field("price", &View::price, scaled(kLargest)),
      field("bonuses", &View::bonuses, scaled(kMostCoats)),
      field("harbour", &View::harbour, labelled(kColourNames)),
      field("hand", &View::hand, kInHand),
      field_by_player("known", &View::known, kInHand),
      field_by_player("unknown", &View::unknown, kInHand),
      field("unseen", &View::unseen, kOfColour),
      field("discards", &View::discards, kOfColour),
      field("pile", &View::pile, kOfColour),
      field("pile_size", &View::pile_size, scaled(kColours * kOfColour.last)),
      field("supply", &View::supply, scaled(std::ranges::max(copies_of_tiles(kMaxPlayers)))),
      field("white_tiles", &View::white_tiles, scaled(kWhiteTiles)),
      field_by_player("scores", &View::scores, scaled(kMostPoints)),
      field_by_player("abilities", &View::abilities, labelled(kStatusNames)),
      field_by_player("used_ready_all", &View::used_ready_all),
      field("reshuffled", &View::reshuffled),
      field_by_player("facades", &View::facades, labelled(kCellNames)),
      field_by_player("windows", &View::windows),
  };
}

}  // namespace playout::copenhagen
