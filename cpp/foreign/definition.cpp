#include "foreign/definition.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "core/error.hpp"
#include "foreign/zone.hpp"

namespace playout::foreign {
namespace {

constexpr int kMostNumber = 1'000'000'000;
constexpr int kMostItems = 10'000;  // of any list that is declared
constexpr int kTypicalLength = 50;
constexpr int kMostOneHot = 8;   // values of a number that has no names
constexpr int kMostInByte = 11;  // of an array in a view, so that a product of two fits

constexpr std::array<std::string_view, 6> kKinds{"number", "option", "die",
                                                 "seat",   "cards",  "pile"};
constexpr std::array<std::string_view, 3> kSeenBy{"everyone", "owner", "nobody"};

constexpr std::size_t padded(std::size_t bytes, std::size_t unit = 8) {
  return (bytes + unit - 1) / unit * unit;
}

std::vector<int> numbers_in(const Reader& list, int least, int most) {
  std::vector<int> numbers;
  for (const Reader& item : list.items(0, kMostItems)) numbers.push_back(item.integer(least, most));
  return numbers;
}

// Past the limit for a state, it only says so.
std::size_t product_of(const std::vector<int>& shape) {
  std::size_t product = 1;
  for (const int length : shape) product = std::min(product * length, 2 * kMostBytes);
  return product;
}

template <class Number>
bool fits(const Slot& slot) {
  return slot.low >= std::numeric_limits<Number>::min() &&
         slot.high <= std::numeric_limits<Number>::max();
}

// It allows 0, which a view has for a secret, and for a seat that is not in play.
Encoding encoding_of(const Slot& slot) {
  if (!slot.labels.empty()) return labelled(slot.labels);
  if (slot.kind == Slot::Kind::kSeat) return one_hot(0, slot.high);
  const int least = std::min(slot.low, 0);
  const int most = std::max(slot.high, 1);
  const bool is_few = most - least > 1 && most - least <= kMostOneHot;
  if (slot.kind == Slot::Kind::kOption || !is_few) return ranged(least, most);
  return one_hot(slot.low == -1 ? 0 : std::min(slot.low, 1), most);
}

void require_room(std::size_t bytes, const char* whole, std::string_view field) {
  if (bytes <= kMostBytes) return;
  throw InputError("with the field " + std::string(field) + ", " + whole +
                   " is larger than the limit of " + std::to_string(kMostBytes >> 10) + " KiB");
}

}  // namespace

int Deck::counted() const {
  return std::ranges::max(copies) > 1 ? static_cast<int>(padded(copies.size())) : 0;
}

Definition::Definition(const Reader& declared)
    : player_counts(numbers_in(declared["players"], 2, kMaxSeats)),
      max_moves(declared["max_moves"].integer(1, kMostNumber)),
      ratings_version(declared["ratings_version"].integer(0, kMostNumber)),
      imagines(declared["imagines"].flag(false)),
      chooses_movers(declared["chooses_movers"].flag(false)) {
  name = kept(declared["name"].text());
  summary = kept(declared["summary"].text());
  rules_version = declared["rules_version"].wide_integer(0, INT64_MAX);
  is_foreign = true;
  declared["players"].require(!player_counts.empty(), "is empty");
  const int usual = player_counts.front();
  std::ranges::sort(player_counts);
  options.push_back(integer_option("players", usual, player_counts.front(), most_players(),
                                   "the number of seats"));
  for (const Reader& deck : declared["decks"].items(0, kMostItems)) read_deck(deck);
  for (const Reader& field : declared["fields"].items(2, kMostItems)) read_slot(field);
  read_methods(declared["actions"]);
  lay_out_state();
  lay_out_view();
}

std::vector<int> Definition::room_of(const Slot& slot) const {
  std::vector<int> shape = slot.shape;
  std::ranges::replace(shape, kPlayersAxis, most_players());
  return shape;
}

std::string_view Definition::kept(const std::string& text) { return texts_.emplace_back(text); }

Names Definition::kept_names(const Reader& list) {
  std::vector<std::string_view>& names = lists_.emplace_back();
  for (const Reader& item : list.items(0, kMostItems)) names.push_back(kept(item.text()));
  return names;
}

void Definition::read_deck(const Reader& deck) {
  Deck& read = decks.emplace_back(
      Deck{numbers_in(deck["cards"], 0, kMostCard), {}, kept_names(deck["labels"])});
  deck.require(!read.cards.empty() && read.total() <= kMostCards, "has no cards, or too many");
  read.copies.resize(std::ranges::max(read.cards) + 1);
  for (const int card : read.cards)
    deck.require(++read.copies[card] <= INT8_MAX, "has too many copies");
}

void Definition::read_slot(const Reader& field) {
  Slot& slot = slots.emplace_back();
  slot.name = kept(field["name"].text());
  slot.kind = static_cast<Slot::Kind>(field["kind"].choice(kKinds));
  slot.seen_by = static_cast<Slot::SeenBy>(field["seen_by"].choice(kSeenBy));
  slot.shape = numbers_in(field["shape"], 0, kMostNumber);
  has_secrets |= slot.is_secret();
  if (slot.is_zone()) {
    slot.deck = field["deck"].integer(0, static_cast<int>(decks.size()) - 1);
    slot.is_full = field["full"].flag(false);
    slot.labels = decks[slot.deck].labels;
    return;
  }
  slot.low = field["low"].integer(-kMostNumber, kMostNumber);
  slot.high = field["high"].integer(slot.low, kMostNumber);
  slot.start = field["start"].integer(slot.low, slot.high);
  slot.labels = kept_names(field["labels"]);
  if (slot.kind == Slot::Kind::kOption) {
    options.push_back(
        integer_option(slot.name, slot.start, slot.low, slot.high, kept(field["help"].text())));
  }
}

void Definition::read_methods(const Reader& actions) {
  action_size = sizeof(Move);
  action_fields.push_back(field("kind", &Move::kind));
  std::vector<std::string_view>& kinds = lists_.emplace_back();
  for (const Reader& action : actions.items(1, kMaxActions)) {
    Method& method = methods.emplace_back(Method{kept(action["name"].text()), {}});
    kinds.push_back(method.name);
    for (const Reader& parameter : action["parameters"].items(0, kMostColumns)) {
      const int columns = static_cast<int>(action_fields.size()) - 1;
      const int column = parameter["column"].integer(0, std::min(columns, kMostColumns - 1));
      if (column == columns) {
        action_fields.push_back({kept(parameter["name"].text()),
                                 sizeof(std::int32_t) * (1 + column),
                                 false,
                                 {},
                                 false,
                                 labelled(kept_names(parameter["codes"]))});
      }
      const Names labels = kept_names(parameter["labels"]);
      method.parameters.push_back({column,
                                   numbers_in(parameter["values"], -kMostNumber, kMostNumber),
                                   {labels.begin(), labels.end()}});
    }
  }
  action_fields.front().encoding = labelled(kinds);
}

void Definition::lay_out_state() {
  state_size = sizeof(Header);
  for (Slot& slot : slots) {
    std::size_t bytes = fits<std::int8_t>(slot) ? 1 : fits<std::int16_t>(slot) ? 2 : 4;
    if (slot.is_zone()) {
      const Deck& deck = decks[slot.deck];
      const bool is_pile = slot.kind == Slot::Kind::kPile;
      const std::size_t bag = (std::size_t{8} * deck.words()) + deck.counted();
      bytes = sizeof(Zone) + bag + (is_pile ? padded(sizeof(std::int16_t) * deck.total()) : 0);
      if (slot.is_secret())
        slot.known_bytes = static_cast<int>(is_pile ? padded(deck.total()) : bag * most_players());
      if (slot.has_notes()) slot.known_bytes += sizeof(Notes);
      if (slot.has_notes() && chooses_movers) {
        slot.first_aside = asides + 1;
        asides += static_cast<int>(product_of(room_of(slot)));
      }
    }
    slot.item_bytes = static_cast<int>(bytes);
    slot.offset = static_cast<int>(padded(state_size, std::min<std::size_t>(bytes, 8)));
    state_size = slot.offset + (bytes * product_of(room_of(slot)));
    require_room(state_size, "a state", slot.name);
  }
  known_offset = state_size = padded(state_size);
  for (Slot& slot : slots) {
    slot.known_offset = static_cast<int>(state_size);
    state_size += slot.known_bytes * product_of(room_of(slot));
    require_room(state_size, "a state", slot.name);
  }
}

// Adds a field to the view, with the slot's axes and then one of this length, unless that is 0.
int Definition::show(std::string_view shown_name, const Slot& slot, int length, bool is_byte,
                     Encoding encoding) {
  Field shown{shown_name,
              padded(view_size, 4),
              is_byte,
              room_of(slot),
              !slot.shape.empty() && slot.shape.front() == kPlayersAxis,
              encoding};
  if (length > 0) shown.shape.push_back(length);
  view_size = shown.offset + (product_of(shown.shape) * (is_byte ? 1 : 4));
  require_room(view_size, "a view", slot.name);
  return static_cast<int>(view_fields.emplace_back(shown).offset);
}

void Definition::lay_out_view() {
  const Slot scalar;
  show("seat", scalar, 0, false, one_hot(0, most_players() - 1));
  show("players", scalar, 0, false, scaled(most_players()));
  show("is_to_act", scalar, 0, false, scaled(1));
  show("game_length", scalar, 0, false, squashed(kTypicalLength));
  view_fields.back().is_learned = false;  // the rules cannot read it
  for (Slot& slot : slots) {
    if (!slot.is_zone()) {
      if (slot.seen_by == Slot::SeenBy::kNobody) continue;
      const bool is_byte = !slot.shape.empty() && std::max(-slot.low, slot.high) <= kMostInByte;
      slot.shown_width = is_byte ? 1 : 4;
      slot.shown = show(slot.name, slot, 0, is_byte, encoding_of(slot));
      continue;
    }
    const Deck& deck = decks[slot.deck];
    const std::string prefix = std::string(slot.name) + "_";
    if (slot.kind == Slot::Kind::kPile) {
      slot.shown =
          show(slot.name, slot, deck.total(), false, ranged(-1, std::max(1, deck.span() - 1)));
      slot.shown_top =
          show(kept(prefix + "top"), slot, 0, false,
               slot.labels.empty() ? one_hot(0, deck.span() - 1) : labelled(slot.labels));
    } else {
      Encoding counts = tallied(std::ranges::max(deck.copies), deck.total());
      counts.labels = slot.labels;
      slot.shown = show(slot.name, slot, deck.span(), true, counts);
    }
    slot.shown_size = show(kept(prefix + "size"), slot, 0, false, ranged(0, deck.total()));
    if (slot.first_aside == 0) continue;
    slot.shown_aside = show(kept(prefix + "aside"), slot, 0, false, ranged(0, asides));
    view_fields.back().is_learned = false;
  }
  view_size = padded(view_size);
}

}  // namespace playout::foreign
