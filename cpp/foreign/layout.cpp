#include "foreign/layout.hpp"

#include <algorithm>
#include <new>
#include <numeric>

#include "core/error.hpp"

namespace playout::foreign {
namespace {

int players_in(const Definition& definition, const Reader& options) {
  const int players = options["players"].integer(2, kMaxSeats);
  const std::vector<int>& counts = definition.player_counts;
  if (std::ranges::find(counts, players) != counts.end()) return players;
  std::string allowed;
  for (const int count : counts) allowed += (allowed.empty() ? "" : " or ") + std::to_string(count);
  throw InputError(std::string(definition.name) + ": players must be " + allowed + ", not " +
                   std::to_string(players));
}

}  // namespace

int aside_number_in(const std::vector<Item>& zones, const State& state, const Zone* holder) {
  if (holder == nullptr) return 0;
  const auto found =
      std::ranges::find(zones, holder, [&](const Item& item) { return &item.zone(state); });
  return found == zones.end() ? 0 : found->aside_number();
}

const Item* with_aside_number(const std::vector<Item>& zones, int number) {
  if (number == 0) return nullptr;
  const auto found = std::ranges::find(zones, number, &Item::aside_number);
  return found == zones.end() ? nullptr : &*found;
}

Layout::Layout(const Definition& definition, const Reader& options)
    : definition_(definition),
      players_(players_in(definition, options)),
      blank_(definition.state_size) {
  State& state = *static_cast<State*>(blank_.at());
  state.size = definition.state_size;
  state.players = players_;
  for (const Slot& slot : definition.slots) {
    for (const Item& item : items_of(slot)) {
      if (slot.is_full) homes_.push_back(item);
      if (slot.has_notes()) hands_.push_back(item);
      if (slot.is_zone()) {
        prepare(item, state);
      } else {
        item.set(state, slot.kind == Slot::Kind::kOption
                            ? options[slot.name].integer(slot.low, slot.high)
                            : slot.start);
      }
    }
  }
  for (int seat = 0; seat < players_; ++seat) sights.push_back(sight_of(seat));
  list_moves();
  number_moves();
}

void Layout::fill_homes(State& state) const {
  for (const Item& home : homes_) {
    for (const int card : definition_.decks[home.slot->deck].cards) home.zone(state).put(card, 0);
  }
}

std::vector<int> Layout::shape_of(const Slot& slot) const {
  std::vector<int> shape = slot.shape;
  std::ranges::replace(shape, kPlayersAxis, players_);
  return shape;
}

std::vector<Item> Layout::items_of(const Slot& slot, int viewer) const {
  const bool is_unseen = viewer != kEveryone && slot.seen_by == Slot::SeenBy::kNobody;
  std::vector<Item> items{{&slot, 0, 0, is_unseen}};  // `offset` counts items until the end
  const std::vector<int> shape = shape_of(slot);
  const std::vector<int> room = definition_.room_of(slot);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const bool is_turned = viewer != kEveryone && slot.shape[axis] == kPlayersAxis;
    const bool is_owned = is_turned && axis == 0 && slot.seen_by == Slot::SeenBy::kOwner;
    std::vector<Item> inner;
    for (const Item& item : items) {
      for (int index = 0; index < shape[axis]; ++index) {
        const int place = is_turned ? (index + players_ - viewer) % players_ : index;
        inner.push_back({&slot, (item.offset * room[axis]) + index,
                         (item.place * room[axis]) + place,
                         item.is_hidden || (is_owned && index != viewer)});
      }
    }
    items = std::move(inner);
  }
  for (Item& item : items) item.offset = slot.offset + (item.offset * slot.item_bytes);
  return items;
}

void Layout::prepare(const Item& item, State& state) const {
  const Slot& slot = *item.slot;
  const Deck& deck = definition_.decks[slot.deck];
  Seats seers = Zone::kAll & ~(slot.is_secret() ? first_bits(players_) : 0);
  if (slot.seen_by == Slot::SeenBy::kOwner) {
    const std::vector<int> room = definition_.room_of(slot);
    seers |= bit(item.place / std::accumulate(room.begin() + 1, room.end(), 1, std::multiplies()));
  }
  Zone& zone = item.zone(state);
  zone.has_notes = slot.has_notes();
  zone.has_aside = slot.first_aside != 0;
  zone.known_at = slot.known_offset + (item.place * slot.known_bytes) - item.offset +
                  (zone.has_notes ? sizeof(Notes) : 0);
  zone.counted = deck.counted();
  zone.words = deck.words();
  zone.is_pile = slot.kind == Slot::Kind::kPile;
  zone.seers = seers;
}

Sight Layout::sight_of(int viewer) const {
  Sight sight;
  sight.zones.resize(definition_.decks.size());
  for (const Slot& slot : definition_.slots) {
    for (const Item& item : items_of(slot, viewer)) {
      const int shown = slot.shown + (item.place * slot.shown_width);
      if (!slot.is_zone() && !item.is_hidden) {
        const bool is_fixed = slot.kind == Slot::Kind::kOption;
        sight.bounds.push_back({shown, slot.shown_width, is_fixed ? item.number(blank()) : slot.low,
                                is_fixed ? item.number(blank()) : highest(slot)});
      }
      if (slot.is_zone()) {
        sight.zones[slot.deck].push_back(item);
      } else if (item.is_hidden) {
        if (slot.kind == Slot::Kind::kDie) sight.hidden_dice.push_back(item);
      } else if (slot.kind == Slot::Kind::kSeat || slot.item_bytes != slot.shown_width) {
        sight.numbers.push_back(item);
      } else if (Sight::Run* last = sight.runs.empty() ? nullptr : &sight.runs.back();
                 last != nullptr && last->offset + last->bytes == item.offset &&
                 last->shown + last->bytes == shown) {
        last->bytes += slot.item_bytes;
      } else {
        sight.runs.push_back({item.offset, shown, slot.item_bytes});
      }
    }
  }
  return sight;
}

// Ids count through the methods, and within one through its parameters, the last of them fastest.
void Layout::list_moves() {
  std::vector<int> seats(players_);
  std::iota(seats.begin(), seats.end(), 0);
  for (int kind = 0; const Method& method : definition_.methods) {
    std::vector<Move> own{{.kind = kind++}};
    own.front().columns.fill(-1);
    for (const Parameter& parameter : method.parameters) {
      std::vector<Move> longer;
      for (Move move : own) {
        for (const int value : parameter.values.empty() ? seats : parameter.values) {
          move.columns[parameter.column] = value;
          longer.push_back(move);
        }
        if (longer.size() > kMaxActions) throw InputError("there are too many actions");
      }
      own = std::move(longer);
    }
    moves.insert(moves.end(), own.begin(), own.end());
    if (moves.size() > kMaxActions) throw InputError("there are too many actions");
  }
}

void Layout::number_moves() {
  constexpr std::uint64_t kMostNumbers = 4 * kMaxActions;  // past that, some moves share one
  std::uint64_t first = 0;
  for (const Method& method : definition_.methods) {
    const auto choices = [](const Parameter& one, int seats) {
      return one.values.empty() ? seats : static_cast<int>(one.values.size());
    };
    int own = 1;
    for (const Parameter& one : method.parameters) own *= choices(one, players_);
    std::uint64_t stride = 1;
    for (int place = 0; place < own; ++place) {
      std::array<int, kMaxSeats>& by_seat = numbers.emplace_back();
      for (int seat = 0; seat < players_; ++seat) {
        std::uint64_t number = first;
        stride = 1;
        for (int rest = place, index = std::ssize(method.parameters) - 1; index >= 0; --index) {
          const Parameter& one = method.parameters[index];
          const int digit = rest % choices(one, players_);
          number +=
              stride * (one.values.empty() ? seat_after(digit, players_ - seat, players_) : digit);
          rest /= choices(one, players_);
          stride *= choices(one, definition_.most_players());
        }
        by_seat[seat] = static_cast<int>(number % kMostNumbers);
      }
    }
    first += stride;
  }
  number_count = static_cast<int>(std::min(first, kMostNumbers));
}

}  // namespace playout::foreign
