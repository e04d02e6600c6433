// A place where cards lie, within a state. Every move of a card also keeps track of what each seat
// knows of the zones that it cannot see. That is never more than the truth, but may be less than
// a person could work out.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/containers.hpp"
#include "foreign/table.hpp"

namespace playout::foreign {

// Cards in no order: a bit for each number, and then its count, unless all cards differ.
class Bag {
 public:
  Bag(std::byte* bytes, int words, int counted)
      : bits_(reinterpret_cast<std::uint64_t*>(bytes)), words_(words), counted_(counted) {}

  bool holds(std::int64_t card) const {
    return card >= 0 && card < std::int64_t{64} * words_ &&
           has(bits_[card / 64], static_cast<int>(card % 64));
  }
  int count(int card) const { return counted_ > 0 ? counts()[card] : holds(card); }
  int nth(int place) const;

  void add(int card, int copies = 1) const {
    bits_[card / 64] |= bit<std::uint64_t>(card % 64);
    if (counted_ > 0) counts()[card] += copies;
  }
  void remove(int card) const {
    const std::uint64_t is_last = counted_ == 0 || --counts()[card] == 0;
    bits_[card / 64] &= ~(is_last << (card % 64));
  }
  void add_all(const Bag& other) const;
  void trade(const Bag& other) const;
  void clear() const;

  // Calls `visit(card, copies)`, from the lowest card up. It may remove that card.
  void for_each(const auto& visit) const {
    for (int word = 0; word < words_; ++word) {
      for (const int place : Members(bits_[word])) {
        const int card = (64 * word) + place;
        visit(card, counted_ > 0 ? int{counts()[card]} : 1);
      }
    }
  }

 private:
  std::uint8_t* counts() const { return reinterpret_cast<std::uint8_t*>(bits_ + words_); }

  std::uint64_t* bits_;
  int words_;
  int counted_;
};

// What else there is to know of an owner's unordered cards. Both keep the seats alike.
struct alignas(8) Notes {
  // A single card may be set aside from one such zone into another, as when it is chosen face down.
  // Seats that see neither keep what they knew of the first, as knowledge of both, until the card
  // is shown or either zone changes. If they forgot at once, then of seats that choose at the same
  // time, the later ones would know less.
  std::int16_t holder;  // how far off the zone is that has this one's card, or 0
  std::int16_t source;  // and the zone whose card this one has
  // The owner has not looked at what a swap has brought, so hands can be passed round by swaps
  // through one seat. Until the move ends, it has a bag of known cards like the other seats.
  bool is_in_transit;
};

// Its bag follows it, and then a pile's order. Python reads those, and `size`.
struct alignas(8) Zone {
  static constexpr Seats kAll = 0xff;

  std::uint16_t size;
  std::uint16_t known_at;      // from here, unless all see it
  std::uint16_t counted : 14;  // the bytes of a bag's counts
  bool has_notes : 1;          // just before `known_at`
  bool has_aside : 1;          // whether cards are set aside from it, and into it
  std::uint8_t words : 7;
  bool is_pile : 1;
  std::uint8_t seers;  // seats that are not in play count too, so that a public zone has kAll

  int bag_bytes() const { return (8 * words) + counted; }
  Bag bag() const { return {at(sizeof(Zone)), words, counted}; }
  std::int16_t* order() const {  // of a pile, from the bottom up
    return reinterpret_cast<std::int16_t*>(at(sizeof(Zone) + bag_bytes()));
  }
  // For a seat that does not see it: the cards that it knows of, or in a pile, who knows each
  // place.
  Bag known(int seat) const { return {at(known_at + (seat * bag_bytes())), words, counted}; }
  std::uint8_t* knowers() const { return reinterpret_cast<std::uint8_t*>(at(known_at)); }
  Seats blind() const { return kAll & ~Seats{seers}; }

  Notes& notes() const { return *reinterpret_cast<Notes*>(at(known_at - sizeof(Notes))); }
  Seats owner() const { return has_notes && blind() != 0 ? seers & -seers : 0; }
  void begin_transit() const;
  void end_transit() const {
    if (owner() == 0 || !notes().is_in_transit) [[likely]]
      return;
    known(std::countr_zero(owner())).clear();
    notes().is_in_transit = false;
  }

  Zone* holder() const { return has_aside ? zone_at(notes().holder) : nullptr; }
  Zone* source() const { return has_aside ? zone_at(notes().source) : nullptr; }
  // The holder, if the seat's knowledge of this zone includes the card there.
  const Zone* holder_for(int seat) const;
  bool is_linked() const { return holder() != nullptr || source() != nullptr; }
  void link_to(Zone& holder) const;
  void set_aside(int card, Zone& holder, Seats witnesses);

  // Puts a card on top. The witnesses know that it is there.
  void put(int card, Seats witnesses);
  void clear();
  std::vector<int> cards() const;  // a pile's from the bottom up, and others ascending

 private:
  Zone* zone_at(int offset) const {
    return offset == 0 ? nullptr : reinterpret_cast<Zone*>(at(0) + offset);
  }
  std::byte* at(std::size_t offset) const {
    return reinterpret_cast<std::byte*>(const_cast<Zone*>(this)) + offset;  // NOLINT(*-const-cast)
  }
};
static_assert(sizeof(Zone) == 8);

// The methods of a zone that change it. They take the zone, another of the same deck or else the
// zone again, a number, a set of seats and the chance, and use what they need. The result is
// negative, with nothing changed, if the move cannot be made.
using ZoneMethod = std::int64_t (*)(Zone*, Zone*, std::int64_t, std::int64_t, Draws*) noexcept;
const std::vector<std::pair<std::string_view, ZoneMethod>>& zone_methods();

}  // namespace playout::foreign
