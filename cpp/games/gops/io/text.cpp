// GOPS for people: the names of actions, and the drawing of a state.
#include <iomanip>
#include <sstream>

#include "games/gops/rules/rules.hpp"

namespace playout::gops {
namespace {

void draw_cards(std::ostream& text, Cards cards, int count) {
  for (int index = 0; index < count; ++index) {
    text << std::setw(3) << (has(cards, index) ? std::to_string(index + 1) : ".");
  }
}

}  // namespace

Fields Game::action_fields() { return {field("card", &ActionInfo::card)}; }
ActionInfo Game::action_info(Action bid) { return {card_of(bid)}; }
std::string Game::action_name(Action bid) { return "bid " + std::to_string(card_of(bid)); }

std::string Game::render(const State& state, int viewer) const {
  const bool is_series = settings_.deals + settings_.extra_deals > 1;
  std::ostringstream text;
  text << "GOPS, ";
  if (is_series) text << "deal " << state.deal + 1 << ", ";
  if (state.to_bid == 0) {
    text << "game over";
  } else {
    text << "round " << state.round + 1 << " of " << settings_.cards << ": prize " << +state.prize
         << ", pot " << +state.pot;
  }
  text << "\nprizes";
  draw_cards(text, state.prizes_left, settings_.cards);
  for (int seat = 0; seat < players(); ++seat) {
    text << "\nseat " << seat;
    draw_cards(text, state.hands[seat], settings_.cards);
    text << "   score " << state.scores[seat];
    if (is_series) text << " (" << +state.deal_scores[seat] << " points in this deal)";
    const bool is_seen = viewer == kEveryone || viewer == seat;
    if (is_seen && state.bids[seat] != 0) text << ", bids " << +state.bids[seat];
  }
  if (const int last = state.round - 1; last >= 0 && state.past_prizes[last] != 0) {
    text << "\nlast round: prize " << +state.past_prizes[last] << ", bids";
    for (int seat = 0; seat < players(); ++seat) text << ' ' << +state.past_bids[seat][last];
  }
  return text.str();
}

}  // namespace playout::gops
