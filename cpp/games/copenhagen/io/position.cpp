// A state as a dict in the terms of the table. docs/copenhagen.md lists the keys and defaults.
#include "games/copenhagen/io/notation.hpp"
#include "games/copenhagen/io/supply.hpp"
#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {
namespace {

// A slot of the harbour is a colour or one of these.
constexpr int kEmptySlot = kColours;
constexpr int kSlotToDeal = kColours + 1;
constexpr std::array<std::string_view, kColours + 2> kSlotNames{
    kColourNames[0], kColourNames[1], kColourNames[2], kColourNames[3],
    kColourNames[4], "empty",         "unknown"};

std::vector<Reader> by_seat(const Game& game, const Reader& list) {
  return list.items(game.players(), game.players());
}

Facade read_facade(const Reader& drawing) {
  Facade facade;
  const auto rows = drawing.items(0, kHeight);
  int y = static_cast<int>(rows.size());
  for (const Reader& row : rows) {
    --y;
    row.require(row.text().size() == kWidth, "must have 5 letters, such as 'Rr..w'");
    for (int x = 0; x < kWidth; ++x) {
      const char letter = row.text()[x];
      const std::size_t brick = kBrickLetters.find(letter);
      const std::size_t colour = std::min(brick, kWindowLetters.find(letter));
      if (colour < kColours) {
        facade.add(static_cast<int>(colour), cell_at(x, y), brick < kColours ? kAllCells : 0);
      } else if (letter == kWhiteLetter) {
        facade.add(kNoColour, cell_at(x, y), 0);
      } else {
        row.require(letter == kEmptyLetter,
                    "may hold only r, y, g, b, p and w for windows, R, Y, G, B and P for bricks, "
                    "and . for an empty cell");
      }
    }
  }
  return facade;
}

void read_players(const Game& game, const Reader& position, State& state) {
  const auto facades = by_seat(game, position["facades"]);
  const auto scores = by_seat(game, position["scores"]);
  const auto abilities = by_seat(game, position["abilities"]);
  const auto used = by_seat(game, position["used_ready_all"]);
  for (int seat = 0; seat < game.players(); ++seat) {
    Player& player = state.players[seat];
    player.facade = read_facade(facades[seat]);
    player.score = player.facade.score();
    scores[seat].require(scores[seat].integer(0, kMostPoints, player.score) == player.score,
                         "must be " + std::to_string(player.score) + ", as the facade shows");
    abilities[seat].allow_keys(kAbilityNames);
    for (int ability = 0; ability < kAbilities; ++ability) {
      const Reader status = abilities[seat][kAbilityNames[ability]];
      if (status.given())
        player.set_status(ability, static_cast<Status>(status.choice(kStatusNames)));
      status.require(has(player.owned, kAnyCards), "must be ready or spent: everyone owns it");
    }
    player.used_ready_all = used[seat].flag(false);
    used[seat].require(!player.used_ready_all || game.rules() == Rules::kRace,
                       "must be false: only the rules 'race' limit that bonus");
  }
}

void read_supply(const Game& game, const Reader& position, State& state) {
  position["supply"].allow_keys(kColourNames);
  for (int colour = 0; colour < kColours; ++colour) {
    const Reader list = position["supply"][kColourNames[colour]];
    BySize<int> left = copies_of_tiles(game.players());
    if (list.given()) {
      int size = 0;
      for (const Reader& count : list.items(kSizes, kSizes)) {
        left[size] = count.integer(0, left[size]);
        ++size;
      }
    } else {
      const auto possible = possible_supplies(state, game.players(), colour);
      list.require(!possible.empty(),
                   "is missing, and the facades cannot be made of the tiles in the box");
      list.require(possible.size() == 1,
                   "is missing, and the facades do not show which sizes were built: "
                   "list the copies left of the sizes 2 to 5");
      left = *possible.begin();
    }
    for (int size = 0; size < kSizes; ++size)
      state.supply.add(colour, kSmallest + size, left[size]);
  }
  int whites = kWhiteTiles;
  for (const Player& player : state.players) {
    whites -= count_of(player.facade.filled);
    for (const Cells cells : player.facade.by_colour) whites += count_of(cells);
  }
  position["facades"].require(whites >= 0, "have more than the 12 white tiles in the box");
  state.white_tiles = position["white_tiles"].integer(0, whites, whites);
}

void read_step(const Game& game, const Reader& position, State& state) {
  state.phase = static_cast<Phase>(position["phase"].choice(kPhaseNames, 0));
  const bool is_over = state.phase == Phase::kOver;
  state.ending = static_cast<Ending>(position["ending"].choice(kEndingNames, 0));
  position["ending"].require(is_over == (state.ending != Ending::kNone),
                             "must say how the game ended if, and only if, the phase is 'over'");
  const int last_seat = game.players() - 1;
  state.turn =
      position["turn"].integer(1, kTurnLimit, 1 + position["to_act"].integer(0, last_seat, 0));
  state.mover = position["to_act"].integer(0, last_seat, (state.turn - 1) % game.players());

  const bool pays = state.phase == Phase::kPay;
  for (const Reader& key : {position["colour_to_pay"], position["price"]}) {
    key.require(pays || !key.given(), "belongs to the phase 'pay' only");
  }
  if (pays) {
    state.colour_to_pay = position["colour_to_pay"].choice(kColourNames);
    state.price = position["price"].integer(kSmallest - 1, kLargest);
  }

  const int least = state.phase == Phase::kBonus ? 1 : 0;
  const int earned = game.coats().earned(state.players[state.mover].facade.filled);
  position["phase"].require(earned >= least, "is 'bonus', but that facade has earned none");
  state.bonuses = position["bonuses"].integer(least, pays || least > 0 ? earned : 0, least);
  for (int seat = 0; seat < game.players(); ++seat) {
    const bool may_have_won = is_over || (pays && seat == state.mover);
    position["phase"].require(may_have_won || state.players[seat].score < game.target(),
                              "must be 'over': seat " + std::to_string(seat) + " has won");
  }
}

// Hands out the cards of the deck: first those that a position names, and then the rest at random.
class Dealer {
 public:
  Dealer(Counts deck, Chance& chance) : rest_(deck), chance_(chance) {}

  Counts claim(const Reader& key, Counts cards) {
    for (int colour = 0; colour < kColours; ++colour) {
      if (cards[colour] <= rest_[colour]) continue;
      key.fail("takes the " + std::string(kColourNames[colour]) + " cards past all in the deck");
    }
    rest_ -= cards;
    return cards;
  }

  Counts deal(const Reader& key) {
    key.require(rest_.total() > 0, "needs a card, but every card is somewhere else");
    return claim(key, Pile(rest_).draw(chance_.below(kCardDrawn, rest_.total())));
  }

  Counts rest() const { return rest_; }

 private:
  Counts rest_;
  Chance& chance_;
};

Counts read_cards(const Reader& table, bool may_have_unknown = false) {
  std::vector<std::string_view> keys(kColourNames.begin(), kColourNames.end());
  if (may_have_unknown) keys.push_back(kSlotNames[kSlotToDeal]);
  table.allow_keys(keys);
  Counts cards;
  for (int colour = 0; colour < kColours; ++colour) {
    const int count = table[kColourNames[colour]].integer(0, cards_per_colour(kMaxPlayers), 0);
    cards += Counts::of(colour, count);
  }
  return cards;
}

void read_all_cards(const Game& game, const Reader& position, State& state, Chance& chance) {
  Dealer dealer(game.deck(), chance);
  const auto hands = by_seat(game, position["hands"]);
  const auto hidden = by_seat(game, position["hidden"]);
  for (int seat = 0; seat < game.players(); ++seat) {
    Player& player = state.players[seat];
    player.hand = dealer.claim(hands[seat], read_cards(hands[seat], true));
    const Counts unseen = read_cards(hidden[seat]);
    hidden[seat].require(player.hand.common(unseen) == unseen, "must be cards of that hand");
    player.known = player.hand - unseen;
  }
  const auto slots = position["harbour"].items(kSlots, kSlots);
  for (int slot = 0; slot < kSlots; ++slot) {
    const int card = slots[slot].choice(kSlotNames, kSlotToDeal);
    if (card < kColours) state.harbour[slot] = dealer.claim(slots[slot], Counts::of(card));
    if (card == kEmptySlot) state.gaps |= bit(slot);
  }
  state.discards = dealer.claim(position["discards"], read_cards(position["discards"]));
  Counts pile = dealer.claim(position["pile"], read_cards(position["pile"]));

  for (int seat = 0; seat < game.players(); ++seat) {
    const int fallback = hands[seat].given() ? 0 : kStartingCards[seat];
    const int unknown = hands[seat]["unknown"].integer(0, game.hand_limit() + kMostTaken, fallback);
    for (int card = 0; card < unknown; ++card) {
      state.players[seat].hand += dealer.deal(hands[seat]);
    }
  }
  for (int slot = 0; slot < kSlots; ++slot) {
    if (state.card_in(slot) == kNoColour && !has(state.gaps, slot))
      state.harbour[slot] = dealer.deal(slots[slot]);
  }
  position["pile"].require(
      !position["pile"].given() || !position["discards"].given() || dealer.rest().total() == 0,
      "and discards leave " + std::to_string(dealer.rest().total()) + " of the cards nowhere");
  (position["pile"].given() ? state.discards : pile) += dealer.rest();
  state.pile = Pile(pile);
  state.reshuffled = position["reshuffled"].flag(false);
}

// What the rules rely on in the middle of a turn.
void check_step(const Game& game, const Reader& position, const State& state) {
  const bool has_end_card = game.rules() == Rules::kEndCard;
  position["reshuffled"].require(!state.reshuffled || !has_end_card || game.players() > 2,
                                 "must be false: two players have one pile under 'end_card'");
  const int most_gaps = has_end_card && state.phase != Phase::kTurn ? kMostTaken : 0;
  position["harbour"].require(
      count_of(state.gaps) <= most_gaps,
      "may have " + std::to_string(most_gaps) + " empty slots at this step");
  const auto hands = by_seat(game, position["hands"]);
  const int limit = game.hand_limit();
  for (int seat = 0; seat < game.players(); ++seat) {
    const int cards = state.players[seat].hand.total();
    if (state.phase == Phase::kDiscard && seat == state.mover) {
      hands[seat].require(cards > limit && cards <= limit + kMostTaken,
                          "must have " + std::to_string(limit + 1) + " to " +
                              std::to_string(limit + kMostTaken) + " cards in the phase 'discard'");
    } else {
      hands[seat].require(cards <= limit, "must have at most " + std::to_string(limit) + " cards");
    }
  }
  if (state.phase == Phase::kSecondAction) {
    position["phase"].require(state.players[state.mover].is_ready(kBothActions),
                              "is 'second_action', which needs both_actions to be ready");
  } else if (state.phase == Phase::kPay) {
    hands[state.mover].require(game.step_choices(state).size() > 0, "cannot pay the price");
  } else if (state.phase == Phase::kBonus) {
    position["phase"].require(game.step_choices(state).size() > 0, "is 'bonus', but none is left");
  }
}

Value::Map written(Counts cards) {
  Value::Map table;
  for (const int colour : Members(cards.colours())) {
    table.push_back({std::string(kColourNames[colour]), cards[colour]});
  }
  return table;
}

Value::List written(const Facade& facade) {
  Value::List rows;
  for (int y = facade.filled == 0 ? -1 : highest(facade.filled) / kWidth; y >= 0; --y) {
    std::string row;
    for (int x = 0; x < kWidth; ++x) row += letter_of(facade, (y * kWidth) + x);
    rows.emplace_back(row);
  }
  return rows;
}

Value::Map written_abilities(const Player& player) {
  Value::Map table;
  for (const int ability : Members(player.owned)) {
    const std::string_view status = kStatusNames[static_cast<int>(player.status(ability))];
    table.push_back({std::string(kAbilityNames[ability]), status});
  }
  return table;
}

}  // namespace

Value::Map Game::write(const State& state) const {
  const auto for_players = [&](const auto& value_of) {
    Value::List values;
    for (int seat = 0; seat < players_; ++seat) values.emplace_back(value_of(state.players[seat]));
    return values;
  };
  Value::List harbour;
  for (int slot = 0; slot < kSlots; ++slot) {
    harbour.emplace_back(kSlotNames[has(state.gaps, slot) ? kEmptySlot : state.card_in(slot)]);
  }
  Value::Map supply;
  for (int colour = 0; colour < kColours; ++colour) {
    Value::List left;
    for (int size = kSmallest; size <= kLargest; ++size)
      left.emplace_back(state.supply.left(colour, size));
    supply.push_back({std::string(kColourNames[colour]), left});
  }
  const bool pays = state.phase == Phase::kPay;
  return {
      {"turn", state.turn},
      {"to_act", state.phase == Phase::kOver ? Value() : state.mover},
      {"phase", kPhaseNames[static_cast<int>(state.phase)]},
      {"colour_to_pay", pays ? kColourNames[state.colour_to_pay] : Value()},
      {"price", pays ? state.price : Value()},
      {"bonuses", state.bonuses},
      {"ending", kEndingNames[static_cast<int>(state.ending)]},
      {"facades", for_players([](const Player& player) { return written(player.facade); })},
      {"scores", for_players([](const Player& player) { return player.score; })},
      {"hands", for_players([](const Player& player) { return written(player.hand); })},
      {"hidden", for_players([](const Player& each) { return written(each.hand - each.known); })},
      {"abilities", for_players(written_abilities)},
      {"used_ready_all", for_players([](const Player& player) { return player.used_ready_all; })},
      {"harbour", harbour},
      {"pile", written(state.pile.cards())},
      {"discards", written(state.discards)},
      {"reshuffled", state.reshuffled},
      {"supply", supply},
      {"white_tiles", state.white_tiles},
  };
}

State Game::read(const Reader& position, Chance& chance) const {
  position.allow_keys({"turn", "to_act", "phase", "colour_to_pay", "price", "bonuses", "ending",
                       "facades", "scores", "hands", "hidden", "abilities", "used_ready_all",
                       "harbour", "pile", "discards", "reshuffled", "supply", "white_tiles"});
  State state;
  read_players(*this, position, state);
  read_supply(*this, position, state);
  read_step(*this, position, state);
  read_all_cards(*this, position, state, chance);
  check_step(*this, position, state);
  return state;
}

}  // namespace playout::copenhagen
