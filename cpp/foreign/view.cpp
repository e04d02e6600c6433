// What a seat sees of a state, and the states that agree with that.
#include <algorithm>
#include <array>
#include <numeric>

#include "core/interrupt.hpp"
#include "foreign/game.hpp"

namespace playout::foreign {
namespace {

constexpr int kMostRedeals = 1'000'000;
constexpr int kMostRedealsForActs = 10'000;
constexpr int kNoCard = -1;

// One zone's part of a view. `Byte` is const for reading.
template <class Byte>
struct Shown {
  using Number = std::conditional_t<std::is_const_v<Byte>, const std::int32_t, std::int32_t>;

  Shown(Byte* view, const Item& item, const Deck& deck)
      : view(view), slot(*item.slot), place(item.place), deck(deck) {}

  Number& size() const { return numbers(slot.shown_size)[place]; }
  Number& top() const { return numbers(slot.shown_top)[place]; }
  Number& aside() const { return numbers(slot.shown_aside)[place]; }
  // The zone among these that has a card which was set aside from this one.
  const Item* holder(const std::vector<Item>& zones) const {
    return slot.first_aside == 0 ? nullptr : with_aside_number(zones, aside());
  }
  Number* order() const { return numbers(slot.shown) + (place * deck.total()); }
  Byte* counts() const { return view + slot.shown + (place * deck.span()); }
  Number* numbers(int offset) const { return reinterpret_cast<Number*>(view + offset); }

  // Calls `visit(card, copies)` for the cards that the viewer knows to be there.
  void for_each_known(const auto& visit) const {
    if (slot.kind == Slot::Kind::kPile) {
      for (int index = 0; index < size(); ++index) {
        if (order()[index] != kNoCard) visit(order()[index], 1);
      }
      return;
    }
    for (int card = 0; card < deck.span(); ++card) {
      if (counts()[card] != std::byte{}) visit(card, static_cast<int>(counts()[card]));
    }
  }

  Byte* view;
  const Slot& slot;
  int place;
  const Deck& deck;
};

int shown_at(const Item& item) { return item.slot->shown + (item.place * item.slot->shown_width); }

// A seat counts from `first`, and "no seat" stays what it is.
int turned(const Item& item, int number, int first, int players) {
  if (item.slot->kind != Slot::Kind::kSeat || number < 0) return number;
  return number >= first ? number - first : number + players - first;
}

void show(const Zone& zone, bool is_hidden, int seat, const Shown<std::byte>& shown) {
  shown.size() = zone.size;
  if (!zone.is_pile) {
    const Bag cards = is_hidden ? zone.known(seat) : zone.bag();
    cards.for_each(
        [&](int card, int copies) { shown.counts()[card] = static_cast<std::byte>(copies); });
    return;
  }
  std::fill_n(shown.order(), shown.deck.total(), kNoCard);
  for (int place = 0; place < zone.size; ++place) {
    if (!is_hidden || has(zone.knowers()[place], seat)) shown.order()[place] = zone.order()[place];
  }
  shown.top() = zone.size == 0 ? kNoCard : shown.order()[zone.size - 1];
}

// Puts the cards that the viewer knows of in their places, and deals the others to fill the zones.
void redeal(const Deck& deck, const std::vector<Item>& zones, const View& view, Rng& rng,
            State& state) {
  std::array<std::int8_t, kMostCard + 1> left;
  std::ranges::copy(deck.copies, left.begin());
  for (const Item& item : zones) {
    Shown(view.at(0), item, deck).for_each_known([&](int card, int copies) {
      left[card] -= copies;
    });
  }
  SmallList<std::int16_t, kMostCards> unseen;
  for (int card = 0; card < deck.span(); ++card) {
    for (int copy = 0; copy < left[card]; ++copy) unseen.push_back(static_cast<std::int16_t>(card));
  }
  const auto deal_to = [&](Zone& zone) {
    std::int16_t& drawn = unseen[static_cast<int>(rng.below(unseen.size()))];
    zone.put(drawn, 0);
    drawn = unseen[unseen.size() - 1];
    unseen.shrink_to(unseen.size() - 1);
  };
  const auto fill = [&](const Item& item, int size) {
    const Shown shown(view.at(0), item, deck);
    Zone& zone = item.zone(state);
    if (!zone.is_pile) {
      shown.for_each_known([&](int card, int copies) {
        while (copies-- > 0) zone.put(card, bit(view.seat));
      });
    }
    while (zone.size < size) {
      const int known = zone.is_pile ? shown.order()[zone.size] : kNoCard;
      known == kNoCard ? deal_to(zone) : zone.put(known, bit(view.seat));
    }
  };
  for (const Item& item : zones) {
    const Shown shown(view.at(0), item, deck);
    if (const Item* holder = shown.holder(zones)) {
      fill(item, shown.size() + 1);
      Zone& zone = item.zone(state);
      zone.set_aside(zone.bag().nth(static_cast<int>(rng.below(zone.size))), holder->zone(state),
                     0);
    }
  }
  for (const Item& item : zones) {
    if (!item.zone(state).is_linked()) fill(item, Shown(view.at(0), item, deck).size());
  }
}

// Whether a view that a user has given may say that this zone's card is set aside.
bool can_set_aside(const Item& item, const std::vector<Item>& zones, const View& view,
                   const Deck& deck) {
  const Shown shown(view.at(0), item, deck);
  const Item* holder = shown.holder(zones);
  if (holder == nullptr || !item.is_hidden || !holder->is_hidden) return false;
  const Shown held(view.at(0), *holder, deck);
  bool knows_source = false;
  bool knows_held = false;
  shown.for_each_known([&](int /*card*/, int /*copies*/) { knows_source = true; });
  held.for_each_known([&](int /*card*/, int /*copies*/) { knows_held = true; });
  const auto has_same_holder = [&](const Item& other) {
    return Shown(view.at(0), other, deck).holder(zones) == holder;
  };
  return knows_source && !knows_held && held.size() == 1 && held.aside() == 0 &&
         std::ranges::count_if(zones, has_same_holder) == 1;
}

// After `imagine` has moved cards: are those that the viewer knows of still where they were?
bool keeps_knowledge(const Zone& zone, const Shown<const std::byte>& shown) {
  bool keeps = true;
  if (!zone.is_pile) {
    const Zone* holder = zone.holder();
    shown.for_each_known([&](int card, int copies) {
      keeps &=
          zone.bag().count(card) + (holder == nullptr ? 0 : holder->bag().count(card)) >= copies;
    });
    return keeps;
  }
  for (int place = 0; place < std::min<int>(zone.size, shown.size()); ++place) {
    keeps &= shown.order()[place] == kNoCard || shown.order()[place] == zone.order()[place];
  }
  return keeps;
}

}  // namespace

void Game::observe(const State& state, int seat, View& view) const {
  const Sight& sight = layout_->sights[seat];
  view.is_to_act = has(state.to_act, seat);
  view.game_length = state.length;
  for (const auto [offset, shown, bytes] : sight.runs)
    std::memcpy(view.at(shown), state.at(offset), bytes);
  for (const Item& item : sight.numbers) {
    store(view.at(shown_at(item)), item.slot->shown_width,
          turned(item, item.number(state), seat, players_));
  }
  for (int deck = 0; const std::vector<Item>& zones : sight.zones) {
    for (const Item& item : zones) {
      const Zone& zone = item.zone(state);
      const Shown shown(view.at(0), item, definition_->decks[deck]);
      show(zone, item.is_hidden, seat, shown);
      if (zone.has_aside) shown.aside() = aside_number_in(zones, state, zone.holder_for(seat));
    }
    ++deck;
  }
}

bool Game::can_sample(const View& view) const {
  if (view.game_length < 0 || view.game_length > definition_->max_moves) return false;
  for (const auto [shown, width, least, most] : layout_->sights[view.seat].bounds) {
    const int number = load(view.at(shown), width);
    if (number < least || number > most) return false;
  }
  for (int index = 0; const Deck& deck : definition_->decks) {
    std::vector<int> left = deck.copies;
    int placed = 0;
    const std::vector<Item>& zones = layout_->sights[view.seat].zones[index++];
    for (const Item& item : zones) {
      const Shown shown(view.at(0), item, deck);
      if (shown.size() < 0 || shown.size() > deck.total()) return false;
      const bool is_one_aside = item.aside_number() != 0 && shown.aside() != 0;
      int unknown = shown.size() + is_one_aside;
      bool fits = !is_one_aside || can_set_aside(item, zones, view, deck);
      shown.for_each_known([&](int card, int copies) {
        fits &= card < deck.span() && (left[card] -= copies) >= 0;
        unknown -= copies;
      });
      if (!fits || unknown < 0 || (unknown > 0 && !item.is_hidden)) return false;
      placed += shown.size();
    }
    if (placed != deck.total()) return false;
  }
  return true;
}

State Game::sample(const View& view, Rng& rng) const {
  const Sight& sight = layout_->sights[view.seat];
  State state;
  for (int redeals = 1;; ++redeals) {
    state = layout_->blank();
    state.length = state.moves = view.game_length;
    for (const auto [offset, shown, bytes] : sight.runs)
      std::memcpy(state.at(offset), view.at(shown), bytes);
    for (const Item& item : sight.numbers) {
      const int shown = load(view.at(shown_at(item)), item.slot->shown_width);
      item.set(state, turned(item, shown, players_ - view.seat, players_));
    }
    for (const Item& die : sight.hidden_dice)
      die.set(state, 1 + static_cast<int>(rng.below(die.slot->high)));
    for (int deck = 0; const std::vector<Item>& zones : sight.zones) {
      redeal(definition_->decks[deck++], zones, view, rng, state);
    }
    if (!definition_->imagines || imagine(state, view, rng)) {
      find_movers(state);
      if (has(state.to_act, view.seat) == (view.is_to_act != 0)) return state;
      if (!has_secrets() || !definition_->chooses_movers) {
        throw InputError("is_to_act does not agree with the other fields");
      }
    }
    if (redeals % 256 == 0) checkpoint();
    if (redeals == (definition_->imagines ? kMostRedeals : kMostRedealsForActs)) {
      refuse(state, "redeal",
             "none of " + std::to_string(redeals) + " redeals agrees with what seat " +
                 std::to_string(view.seat) + " sees: imagine refuses them, or acts reads a secret");
    }
  }
}

bool Game::imagine(State& state, const View& view, Rng& rng) const {
  const State dealt = state;
  Call call{.seat = view.seat, .draws = {{rng.new_key()}}};
  if (change(Entry::kImagine, state, call, {}) == 0) return false;
  const std::size_t known = definition_->known_offset;
  if (std::memcmp(state.at(0), dealt.at(0), state.size) == 0) return true;
  std::memcpy(state.at(known), dealt.at(known), state.size - known);
  for (int deck = 0; const std::vector<Item>& zones : layout_->sights[view.seat].zones) {
    for (const Item& item : zones) {
      const Shown shown(view.at(0), item, definition_->decks[deck]);
      if (item.is_hidden && !keeps_knowledge(item.zone(state), shown)) return false;
    }
    ++deck;
  }
  View seen;
  write_view(*this, state, view.seat, seen);
  seen.is_to_act = view.is_to_act;
  for (const Field& field : definition_->view_fields) {
    if (std::memcmp(seen.at(field.offset), view.at(field.offset), field.bytes()) == 0) continue;
    refuse(dealt, "redeal",
           "imagine has changed " + std::string(field.name) + ", which seat " +
               std::to_string(view.seat) +
               " can see; it may only change what is hidden from that seat");
  }
  return true;
}

}  // namespace playout::foreign
