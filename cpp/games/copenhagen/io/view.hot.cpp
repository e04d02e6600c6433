// From a state to a seat's view, and back. Hidden are the first pile and the starting cards.
#include "games/copenhagen/io/grid.hpp"
#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {
namespace {

void write_bytes(std::uint64_t bytes, std::array<std::int32_t, 5>& numbers) {
#pragma GCC unroll 5
  for (int index = 0; index < 5; ++index) numbers[index] = (bytes >> (8 * index)) & 0xff;
}

void write_counts(Counts counts, ByColour<std::int32_t>& numbers) {
  write_bytes(counts.bytes(), numbers);
}

Counts counts_of(const ByColour<std::int32_t>& numbers) {
  Counts counts;
  for (int colour = 0; colour < kColours; ++colour) counts += Counts::of(colour, numbers[colour]);
  return counts;
}

void write_colours(const Facade& facade, Grid& codes) {
  const auto& [one, two, three, four, five] = facade.by_colour;
  const Cells six = facade.filled & ~(one | two | three | four | five);
  write_grid<3>({one | three | five, two | three | six, four | five | six}, codes);
}

Facade facade_of(const Grid& codes, const Grid& windows) {
  const CellBytes bytes(codes);
  const std::array<Cells, 3> digits{bytes.with_bit(0), bytes.with_bit(1), bytes.with_bit(2)};
  const Cells bricks = ~CellBytes(windows).with_bit(0);
  Facade facade;
  for (int code = 1; code <= kWhiteCode; ++code) {
    Cells cells = kAllCells;
    for (int digit = 0; digit < 3; ++digit)
      cells &= has(code, digit) ? digits[digit] : ~digits[digit];
    if (cells != 0) facade.add(code == kWhiteCode ? kNoColour : code - 1, cells, bricks);
  }
  return facade;
}

Counts any_cards(Counts pool, int count, Rng& rng) {
  Pile pile(pool);
  Counts cards;
  for (int card = 0; card < count; ++card)
    cards += pile.draw(static_cast<int>(rng.below(pile.size())));
  return cards;
}

// Calls visit(cards, ways) for each choice of `count` cards of the pool, from `colour` on.
void for_each_choice(Counts pool, int count, const auto& visit, int colour = 0, Counts cards = {},
                     std::int64_t ways = 1) {
  if (count == 0) return visit(cards, ways);
  if (colour == kColours) return;
  for (int taken = 0; taken <= std::min(count, pool[colour]); ++taken) {
    for_each_choice(pool, count - taken, visit, colour + 1, cards + Counts::of(colour, taken),
                    ways);
    ways = ways * (pool[colour] - taken) / (taken + 1);
  }
}

// As `any_cards`, given that they let the mover pay. Dealing until they do could take very long.
Counts cards_that_pay(const State& state, Counts pool, int count, Rng& rng) {
  Player player = state.players[state.mover];
  Counts chosen;
  std::int64_t total = 0;
  for_each_choice(pool, count, [&](Counts cards, std::int64_t ways) {
    player.hand = player.known + cards;
    if (means(player)[state.colour_to_pay] < state.price) return;
    total += ways;
    if (rng.random() * static_cast<double>(total) < static_cast<double>(ways)) chosen = cards;
  });
  return chosen;
}

void observe_cards(const State& state, int seat, int players, View& view) {
  Counts unseen = state.reshuffled ? Counts() : state.pile.cards();
  write_counts(state.pile.cards() - unseen, view.pile);
  write_counts(state.discards, view.discards);
  for (int place = 0; place < players; ++place) {
    const Player& player = state.players[seat_after(seat, place, players)];
    if (place > 0) unseen += player.hand - player.known;
    write_counts(player.known, view.known[place]);
    view.unknown[place] = (player.hand - player.known).total();
  }
  write_counts(unseen, view.unseen);
}

void observe_wanted(const State& state, int seat, int players, View& view, const auto& wanted) {
  view.to_act = state.phase == Phase::kOver ? -1 : seat_after(state.mover, players - seat, players);
  view.phase = static_cast<int>(state.phase);
  view.ending = static_cast<int>(state.ending);
  view.turn = state.turn;
  view.colour_to_pay = state.colour_to_pay;
  view.price = state.price;
  view.bonuses = state.bonuses;
  view.pile_size = state.pile.size();
  view.white_tiles = state.white_tiles;
  view.reshuffled = state.reshuffled;
  write_counts(state.players[seat].hand, view.hand);
  if (wanted(view, view.harbour)) {
    for (int slot = 0; slot < kSlots; ++slot) view.harbour[slot] = state.card_in(slot);
  }
  if (wanted(view, view.supply)) {
    for (int colour = 0; colour < kColours; ++colour) {
      for (int size = 0; size < kSizes; ++size)
        view.supply[colour][size] = state.supply.left(colour, kSmallest + size);
    }
  }
  if (wanted(view, view.pile, view.discards, view.known, view.unknown, view.unseen)) {
    observe_cards(state, seat, players, view);
  }
  for (int place = 0; place < players; ++place) {
    const Player& player = state.players[seat_after(seat, place, players)];
    view.scores[place] = player.score;
    view.used_ready_all[place] = player.used_ready_all;
    if (wanted(view, view.abilities)) write_bytes(player.statuses(), view.abilities[place]);
    if (wanted(view, view.facades)) write_colours(player.facade, view.facades[place]);
    if (wanted(view, view.windows)) write_grid<1>({player.facade.windows}, view.windows[place]);
  }
}

}  // namespace

[[gnu::flatten]] void Game::observe(const State& state, int seat, View& view) const {
  observe_wanted(state, seat, players_, view, EveryField());
}

void Game::observe(const State& state, int seat, View& view, const FieldSet& wanted) const {
  observe_wanted(state, seat, players_, view, wanted);
}

// Every card is in one place, so that no count overflows and no deal runs out of cards.
bool Game::can_sample(const View& view) const {
  int unseen = 0;
  for (int colour = 0; colour < kColours; ++colour) {
    int cards = view.hand[colour] + view.unseen[colour] + view.pile[colour] + view.discards[colour];
    for (const int card : view.harbour) cards += card == colour;
    for (int place = 1; place < players_; ++place) cards += view.known[place][colour];
    if (cards != deck()[colour] || view.known[0][colour] > view.hand[colour]) return false;
    unseen += view.unseen[colour];
  }
  for (int place = 1; place < players_; ++place) unseen -= view.unknown[place];
  const bool pays = view.phase == static_cast<int>(Phase::kPay);
  return unseen >= 0 && view.to_act < players_ && view.phase >= 0 && view.ending >= 0 &&
         (!pays || (view.colour_to_pay != kNoColour && view.price > 0));
}

State Game::public_state(const View& view) const {
  State state;
  state.mover = seat_after(view.seat, std::max(view.to_act, 0), players_);
  state.phase = static_cast<Phase>(view.phase);
  state.ending = static_cast<Ending>(view.ending);
  state.turn = view.turn;
  state.colour_to_pay = view.colour_to_pay;
  state.price = view.price;
  state.bonuses = view.bonuses;
  state.white_tiles = view.white_tiles;
  state.reshuffled = view.reshuffled != 0;
  for (int slot = 0; slot < kSlots; ++slot) {
    if (view.harbour[slot] == kNoColour) {
      state.gaps |= bit(slot);
    } else {
      state.harbour[slot] = Counts::of(view.harbour[slot]);
    }
  }
  for (int colour = 0; colour < kColours; ++colour) {
    for (int size = 0; size < kSizes; ++size) {
      state.supply.add(colour, kSmallest + size, view.supply[colour][size]);
    }
  }
  state.pile = Pile(counts_of(view.pile) + (state.reshuffled ? Counts() : counts_of(view.unseen)));
  state.discards = counts_of(view.discards);
  for (int place = 0; place < players_; ++place) {
    Player& player = state.players[seat_after(view.seat, place, players_)];
    player.known = counts_of(view.known[place]);
    player.hand = place == 0 ? counts_of(view.hand) : player.known;
    for (int ability = 0; ability < kAbilities; ++ability) {
      player.set_status(ability, static_cast<Status>(view.abilities[place][ability]));
    }
    player.used_ready_all = view.used_ready_all[place] != 0;
    player.facade = facade_of(view.facades[place], view.windows[place]);
    player.score = view.scores[place];
  }
  return state;
}

State Game::sample(const View& view, Rng& rng) const {
  State state = public_state(view);
  Counts unseen = counts_of(view.unseen);
  // The mover is dealt first, because only that hand may have a condition to meet.
  for (int step = 0; step < players_; ++step) {
    const int place = seat_after(std::max(view.to_act, 0), step, players_);
    if (place == 0) continue;
    const Counts cards = step == 0 && state.phase == Phase::kPay
                             ? cards_that_pay(state, unseen, view.unknown[place], rng)
                             : any_cards(unseen, view.unknown[place], rng);
    state.players[seat_after(view.seat, place, players_)].hand += cards;
    unseen -= cards;
  }
  if (!state.reshuffled) state.pile = Pile(unseen);
  return state;
}

}  // namespace playout::copenhagen
