// A state as text that a person can follow, showing only what the viewer knows.
#include <iomanip>
#include <sstream>

#include "games/copenhagen/io/notation.hpp"
#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {
namespace {

constexpr int kFacadeWidth = 18;  // characters, with the gap to the next one

void draw_heading(std::ostream& text, const Game& game, const State& state) {
  constexpr std::array<std::string_view, kEndingNames.size()> kReasons{
      "", " points were reached", "no tile fits any more", "400 turns were played",
      "the end card was turned up"};
  constexpr std::array<std::string_view, kPhaseNames.size()> kTasks{
      "takes cards or builds", "discards down to ", "builds or ends the turn", "pays",
      "chooses a bonus"};
  text << "Copenhagen (" << kRulesNames[static_cast<int>(game.rules())] << "), turn " << state.turn;
  if (state.phase == Phase::kOver) {
    text << ": game over, ";
    if (state.ending == Ending::kPoints) text << game.target();
    text << kReasons[static_cast<int>(state.ending)];
    return;
  }
  text << ": seat " << state.mover << ' ' << kTasks[static_cast<int>(state.phase)];
  if (state.phase == Phase::kDiscard) text << game.hand_limit() << " cards";
  if (state.phase == Phase::kPay)
    text << ' ' << state.price << ' ' << kColourNames[state.colour_to_pay];
  if (state.bonuses > 0) text << " (" << state.bonuses << " earned)";
}

std::string listed(Counts cards, int unknown = 0) {
  std::string text;
  const auto add = [&](int count, std::string_view name) {
    if (count > 0) (text += (text.empty() ? "" : ", ") + std::to_string(count) + ' ') += name;
  };
  for (int colour = 0; colour < kColours; ++colour) add(cards[colour], kColourNames[colour]);
  add(unknown, "unknown");
  return text.empty() ? "no cards" : text;
}

void draw_table(std::ostream& text, const Game& game, const State& state) {
  text << "\nharbour ";
  for (int slot = 0; slot < kSlots; ++slot) {
    const int card = state.card_in(slot);
    text << ' ' << slot << ':' << (card == kNoColour ? "-" : kColourNames[card]);
  }
  text << "\npile     " << state.pile.size() << (state.pile.size() == 1 ? " card" : " cards");
  if (game.end_card_is_in_pile(state) && state.ending != Ending::kEndCard) {
    text << " and the end card";
  }
  text << "\ndiscards " << listed(state.discards) << "\ntiles   ";
  for (int colour = 0; colour < kColours; ++colour) {
    std::string sizes;
    for (int size = kSmallest; size <= kLargest; ++size) {
      sizes.append(state.supply.left(colour, size), static_cast<char>('0' + size));
    }
    text << ' ' << kColourNames[colour] << ' ' << (sizes.empty() ? "-" : sizes) << ',';
    if (colour == 2) text << "\n        ";
  }
  text << ' ' << state.white_tiles << " white";
}

std::string row_of(const Facade& facade, int y) {
  std::string row = std::to_string(y);
  for (int cell = y * kWidth; cell < (y + 1) * kWidth; ++cell) {
    const bool shows_coat = has(kEndCardCoats.cells & ~facade.filled, cell);
    (row += ' ') += shows_coat ? '*' : letter_of(facade, cell);
  }
  return row + (has(kEndCardCoats.rows, y * kWidth) ? " *" : "");
}

void draw_facades(std::ostream& text, int players, const State& state) {
  const auto draw_line = [&](const auto& part_of) {
    text << '\n' << std::left;
    for (int seat = 0; seat < players; ++seat) {
      text << std::setw(seat + 1 < players ? kFacadeWidth : 0) << part_of(seat);
    }
  };
  draw_line([](int seat) { return "  seat " + std::to_string(seat); });
  for (int y = kHeight - 1; y >= 0; --y) {
    draw_line([&](int seat) { return row_of(state.players[seat].facade, y); });
  }
  draw_line([](int /*seat*/) { return "  a b c d e"; });
  text << "\nsmall letter: window, capital: brick, *: coat of arms";
}

void draw_player(std::ostream& text, const Player& player, bool is_seen) {
  const Counts shown = is_seen ? player.hand : player.known;
  text << "score " << player.score << "; " << listed(shown, (player.hand - shown).total());
  for (const Status status : {Status::kReady, Status::kSpent}) {
    std::vector<std::string_view> names;
    for (int ability = 0; ability < kAbilities; ++ability) {
      if (player.status(ability) == status) names.push_back(kAbilityNames[ability]);
    }
    if (names.empty()) continue;
    text << "\n         " << kStatusNames[static_cast<int>(status)] << ": " << joined(names);
  }
  if (player.used_ready_all) text << "\n         has used \"ready all\"";
}

}  // namespace

std::string Game::render(const State& state, int viewer) const {
  std::ostringstream text;
  draw_heading(text, *this, state);
  draw_table(text, *this, state);
  text << '\n';
  draw_facades(text, players_, state);
  text << '\n';
  for (int seat = 0; seat < players_; ++seat) {
    text << "\nseat " << seat << "   ";
    draw_player(text, state.players[seat], viewer == kEveryone || viewer == seat);
  }
  return text.str();
}

}  // namespace playout::copenhagen
