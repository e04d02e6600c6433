// A state as plain data, with a key for each field.
#include <algorithm>
#include <functional>
#include <iterator>
#include <variant>

#include "core/error.hpp"
#include "foreign/game.hpp"

namespace playout::foreign {
namespace {

constexpr std::string_view kSoFar = "so_far";  // the key of all that is no field

// The leaves in nested lists of this shape.
Value nested(std::span<const int> shape, std::span<const Value> leaves) {
  if (shape.empty()) return leaves.front();
  const std::size_t each = leaves.size() / shape.front();
  Value::List list;
  for (std::size_t first = 0; first < leaves.size(); first += each) {
    list.push_back(nested(shape.subspan(1), leaves.subspan(first, each)));
  }
  return list;
}

void add_leaves(const Reader& given, std::span<const int> shape, std::vector<Reader>& leaves) {
  if (shape.empty()) return leaves.push_back(given);
  for (const Reader& item : given.items(shape.front(), shape.front()))
    add_leaves(item, shape.subspan(1), leaves);
}

Value::List labelled_cards(const Slot& slot, const std::vector<int>& cards) {
  Value::List list;
  for (const int card : cards)
    list.push_back(slot.labels.empty() ? Value(card) : Value(slot.labels[card]));
  return list;
}

int number_or_name(const Reader& given, const Slot& slot, int least, int most) {
  const bool is_name =
      !slot.labels.empty() && std::holds_alternative<std::string>(given.value().content);
  const int number = is_name ? given.choice(slot.labels) : given.integer(least, most);
  given.require(number >= least && number <= most, "names nothing that can be there");
  return number;
}

// What a seat knows of a hidden zone: cards, or in a pile their places from the bottom.
Value::List knowledge_of(const Slot& slot, const Zone& zone, int seat) {
  std::vector<int> known;
  if (!has(zone.blind(), seat)) return {};
  if (!zone.is_pile) {
    zone.known(seat).for_each(
        [&](int card, int copies) { known.insert(known.end(), copies, card); });
    return labelled_cards(slot, known);
  }
  for (int place = 0; place < zone.size; ++place) {
    if (has(zone.knowers()[place], seat)) known.push_back(place);
  }
  return {known.begin(), known.end()};
}

void learn(const Reader& given, const Slot& slot, Zone& zone, int seat) {
  const Zone* source = zone.source();
  const Zone* holder = zone.holder();
  if (holder != nullptr && !has(holder->blind(), seat)) holder = nullptr;
  const bool can_know =
      has(zone.blind(), seat) && (source == nullptr || !has(source->blind(), seat));
  for (const Reader& one : given.items(0, can_know ? zone.size + (holder != nullptr) : 0)) {
    if (zone.is_pile) {
      zone.knowers()[one.integer(0, zone.size - 1)] |= bit(seat);
      continue;
    }
    const int card = number_or_name(one, slot, 0, kMostCard);
    const int copies = (zone.bag().holds(card) ? zone.bag().count(card) : 0) +
                       (holder != nullptr && holder->bag().holds(card));
    one.require(copies > 0 && zone.known(seat).count(card) < copies, "is not there");
    zone.known(seat).add(card);
  }
}

std::vector<Item> zones_with_asides(const Definition& definition, const Layout& layout) {
  std::vector<Item> zones;
  for (const Slot& slot : definition.slots) {
    if (slot.first_aside != 0) std::ranges::copy(layout.items_of(slot), std::back_inserter(zones));
  }
  return zones;
}

// For each card that is set aside, the numbers of its source and its holder.
Value::List asides_in(const std::vector<Item>& zones, const State& state) {
  Value::List pairs;
  for (const Item& item : zones) {
    if (const int holder = aside_number_in(zones, state, item.zone(state).holder()))
      pairs.emplace_back(Value::List{item.aside_number(), holder});
  }
  return pairs;
}

void link(const Reader& pair, const std::vector<Item>& zones, State& state) {
  const std::vector<Reader> numbers = pair.items(2, 2);
  const Item* source = with_aside_number(zones, numbers[0].integer(0, INT16_MAX));
  const Item* holder = with_aside_number(zones, numbers[1].integer(0, INT16_MAX));
  if (source == nullptr || holder == nullptr || source == holder ||
      source->slot->deck != holder->slot->deck || holder->zone(state).size != 1 ||
      source->zone(state).is_linked() || holder->zone(state).is_linked()) {
    pair.fail("does not fit the cards; leave out so_far");
  }
  source->zone(state).link_to(holder->zone(state));
}

// The zones of one deck, as a position gives them.
class Dealer {
 public:
  Dealer(const Deck& deck, State& state) : deck_(deck), left_(deck.copies), state_(state) {}

  // A list of cards, how many to deal, or nothing.
  void note(const Item& item, const Reader& given) { zones_.emplace_back(item, given); }

  // Zones that are left out keep their sizes, and the deck's first zone takes what remains.
  void deal(Chance& chance) {
    if (std::ranges::none_of(zones_, [](const auto& one) { return one.second.given(); })) return;
    std::vector<std::pair<Item, int>> open;
    for (const auto& [item, given] : zones_) {
      const int size = item.zone(state_).size;
      item.zone(state_).clear();
      if (std::holds_alternative<Value::List>(given.value().content)) {
        place(item, given);
      } else if (given.given()) {
        open.emplace(open.begin(), item, given.integer(0, deck_.total()));
        asked_ += open.front().second;
      } else {
        open.emplace_back(item, item.slot->is_full ? deck_.total() : size);
      }
    }
    const auto is_home = [&](const auto& one) {
      return one.first.slot->is_full && one.second == deck_.total();
    };
    if (const auto home = std::ranges::find_if(open, is_home); home != open.end())
      std::rotate(home, home + 1, open.end());
    fill(open, chance);
  }

 private:
  void place(const Item& item, const Reader& given) {
    for (const Reader& one : given.items(0, deck_.total())) {
      const int card = number_or_name(one, *item.slot, 0, deck_.span() - 1);
      one.require(left_[card]-- > 0, "is one more of that card than the deck has");
      item.zone(state_).put(card, 0);
    }
  }

  void fill(const std::vector<std::pair<Item, int>>& open, Chance& chance) {
    std::vector<int> pool;
    for (int card = 0; card < deck_.span(); ++card) pool.insert(pool.end(), left_[card], card);
    const std::string of_deck = " of the deck in " + std::string(zones_.front().first.slot->name);
    if (asked_ > std::ssize(pool))
      throw InputError("the position needs more than all the cards" + of_deck);
    for (const auto& [item, size] : open) {
      while (item.zone(state_).size < size && !pool.empty()) {
        const auto drawn = pool.begin() + chance.below(0, static_cast<int>(pool.size()));
        item.zone(state_).put(*drawn, 0);
        pool.erase(drawn);
      }
    }
    if (!pool.empty())
      throw InputError("the position has no place for " + std::to_string(pool.size()) + " cards" +
                       of_deck);
  }

  const Deck& deck_;
  std::vector<int> left_;
  State& state_;
  std::vector<std::pair<Item, Reader>> zones_;
  int asked_ = 0;
};

}  // namespace

Value::Map Game::write(const State& state) const {
  Value::Map position;
  Value::Map known;
  for (const Slot& slot : definition_->slots) {
    if (slot.kind == Slot::Kind::kOption) continue;
    std::vector<Value> leaves;
    std::vector<Value> knowledge;
    bool is_any_known = false;
    for (const Item& item : layout_->items_of(slot)) {
      if (!slot.is_zone()) {
        const int number = item.number(state);
        leaves.push_back(slot.labels.empty() ? Value(number) : Value(slot.labels[number]));
        continue;
      }
      leaves.emplace_back(labelled_cards(slot, item.zone(state).cards()));
      Value::List by_seat;
      for (int seat = 0; seat < players_; ++seat) {
        Value::List own = knowledge_of(slot, item.zone(state), seat);
        is_any_known |= !own.empty();
        by_seat.emplace_back(std::move(own));
      }
      knowledge.emplace_back(std::move(by_seat));
    }
    position.push_back({std::string(slot.name), nested(layout_->shape_of(slot), leaves)});
    if (is_any_known)
      known.push_back({std::string(slot.name), nested(layout_->shape_of(slot), knowledge)});
  }
  Value::Map so_far{{"length", state.length}, {"moves", state.moves}, {"known", known}};
  const Value::List asides = asides_in(zones_with_asides(*definition_, *layout_), state);
  if (!asides.empty()) so_far.push_back({"aside", asides});
  position.push_back({std::string(kSoFar), so_far});
  return position;
}

// What is left out is as `setup` leaves it.
State Game::read(const Reader& position, Chance& chance) const {
  std::vector<std::string_view> keys;
  std::vector<std::string_view> hidden;
  for (const Slot& slot : definition_->slots) {
    if (slot.kind != Slot::Kind::kOption) keys.push_back(slot.name);
    if (slot.is_zone() && slot.is_secret()) hidden.push_back(slot.name);
  }
  keys.push_back(kSoFar);
  position.allow_keys(keys);
  const Reader so_far = position[kSoFar];
  so_far.allow_keys({"length", "moves", "known", "aside"});
  so_far["known"].allow_keys(hidden);

  Chance aside = chance;  // a whole position leaves the game's chance as it was stored
  State state = start(aside);
  if (!so_far.given()) chance = aside;
  const auto for_each_leaf = [&](const Reader& map, const Slot& slot, const auto& visit) {
    std::vector<Reader> leaves;
    add_leaves(map[slot.name], layout_->shape_of(slot), leaves);
    for (auto leaf = leaves.begin(); const Item& item : layout_->items_of(slot))
      visit(item, *leaf++);
  };
  std::vector<Dealer> dealers;
  dealers.reserve(definition_->decks.size());
  for (const Deck& deck : definition_->decks) dealers.emplace_back(deck, state);
  for (const Slot& slot : definition_->slots) {
    if (slot.kind == Slot::Kind::kOption) continue;
    for_each_leaf(position, slot, [&](const Item& item, const Reader& given) {
      if (slot.is_zone()) return dealers[slot.deck].note(item, given);
      if (!given.given()) return;
      const bool is_flag =
          slot.low == 0 && slot.high == 1 && std::holds_alternative<bool>(given.value().content);
      item.set(state, is_flag ? given.flag(false)
                              : number_or_name(given, slot, slot.low, layout_->highest(slot)));
    });
  }
  for (Dealer& dealer : dealers) dealer.deal(chance);
  if (so_far["known"].given() || so_far["aside"].given()) {
    std::memset(state.at(definition_->known_offset), 0, state.size - definition_->known_offset);
  }
  const std::vector<Item> linkable = zones_with_asides(*definition_, *layout_);
  for (const Reader& pair : so_far["aside"].items(0, definition_->asides))
    link(pair, linkable, state);
  for (const Slot& slot : definition_->slots) {
    if (!slot.is_zone() || !so_far["known"][slot.name].given()) continue;
    for_each_leaf(so_far["known"], slot, [&](const Item& item, const Reader& given) {
      for (int seat = 0; const Reader& own : given.items(players_, players_))
        learn(own, slot, item.zone(state), seat++);
    });
  }
  state.moves = so_far["moves"].integer(0, definition_->max_moves, 0);
  state.length = so_far["length"].integer(0, definition_->max_moves, 0);
  find_movers(state);
  return state;
}

}  // namespace playout::foreign
