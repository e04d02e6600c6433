#include "foreign/zone.hpp"

#include <algorithm>
#include <cstring>

namespace playout::foreign {
namespace {

constexpr std::int64_t kRefused = -1;

// The place of a pile's topmost copy of a card that it holds.
int place_of(const Zone& pile, int card) {
  int place = pile.size - 1;
  while (pile.order()[place] != card) --place;
  return place;
}

void forget_order(Zone& pile) {
  if (pile.blind() != 0) std::memset(pile.knowers(), 0, pile.size);
}

// Updates what these seats know of a zone that had `size` cards, and loses one. Returns the
// witnesses, with those who can tell the card from what they knew.
[[gnu::noinline]] Seats note_loss(const Zone& from, int size, int card, Seats seats,
                                  Seats witnesses) {
  for (const int seat : Members(seats)) {
    const Bag known = from.known(seat);
    if (known.count(card) == size) witnesses |= bit(seat);
    if (!has(witnesses, seat)) {
      known.for_each([&](int any, int /*copies*/) { known.remove(any); });
    } else if (known.holds(card)) {
      known.remove(card);
    }
  }
  return witnesses;
}

// Notes at last that the source has lost the card which was set aside.
[[gnu::noinline]] void unlink(const Zone& source, const Zone& holder, Seats witnesses) {
  source.notes().holder = holder.notes().source = 0;
  const Seats seats = source.blind() & holder.blind();
  if (holder.size != 1) {  // `imagine` has moved cards
    for (const int seat : Members(seats)) source.known(seat).clear();
    return;
  }
  const int card = holder.bag().nth(0);
  for (const int seat : Members(seats & note_loss(source, source.size + 1, card, seats, witnesses)))
    holder.known(seat).add(card);
}

// The witnesses are about to see the zone's cards.
void unlink(const Zone& zone, Seats witnesses) {
  if (zone.blind() == 0) return;
  if (const Zone* holder = zone.holder()) unlink(zone, *holder, 0);
  if (const Zone* source = zone.source()) unlink(*source, zone, witnesses);
}

// Before a zone changes, or shows its cards.
void settle(const Zone& zone, Seats witnesses = 0) {
  if (zone.owner() == 0) return;
  zone.end_transit();
  unlink(zone, witnesses);
}

// A card that is taken from within a hidden pile moves the others by a secret amount.
[[gnu::noinline]] void lift(Zone& pile, int place) {
  forget_order(pile);
  std::copy(pile.order() + place + 1, pile.order() + pile.size, pile.order() + place);
}

Seats take(Zone& from, int card, Seats witnesses) {
  if (from.is_pile) {
    from.order()[from.size - 1] = 0;
  } else if (from.blind() != 0) {
    witnesses = note_loss(from, from.size, card, from.blind(), witnesses);
  }
  from.bag().remove(card);
  --from.size;
  return witnesses;
}

// `place` counts only in a pile.
int pass(Zone& from, Zone& to, int card, int place) {
  if (&from == &to && !from.is_pile) return card;
  const Seats witnesses = from.seers | to.seers;
  settle(from, witnesses);
  settle(to);
  if (from.has_aside && to.has_aside && to.size == 0 && witnesses != Zone::kAll) {
    note_loss(from, from.size, card, from.blind() & to.seers, to.seers);
    from.set_aside(card, to, from.seers);
    return card;
  }
  if (from.is_pile) lift(from, place);
  to.put(card, take(from, card, witnesses));
  return card;
}

std::int64_t give(Zone* from, Zone* to, std::int64_t card, std::int64_t /*seats*/,
                  Draws* /*draws*/) noexcept {
  if (!from->bag().holds(card)) return kRefused;
  const auto given = static_cast<int>(card);
  return pass(*from, *to, given, from->is_pile ? place_of(*from, given) : 0);
}

std::int64_t deal(Zone* from, Zone* to, std::int64_t /*card*/, std::int64_t /*seats*/,
                  Draws* draws) noexcept {
  const auto place = static_cast<int>(draws->below(from->size));
  if (place < 0) return kRefused;
  return pass(*from, *to, from->is_pile ? from->order()[place] : from->bag().nth(place), place);
}

std::int64_t draw(Zone* pile, Zone* to, std::int64_t /*card*/, std::int64_t /*seats*/,
                  Draws* /*draws*/) noexcept {
  if (!pile->is_pile || pile->size == 0) return kRefused;
  settle(*to);
  const int top = pile->size - 1;
  const int card = pile->order()[top];
  const Seats knowers = pile->blind() != 0 ? std::exchange(pile->knowers()[top], 0) : 0;
  to->put(card, take(*pile, card, pile->seers | to->seers | knowers));
  return card;
}

std::int64_t tuck(Zone* from, Zone* pile, std::int64_t card, std::int64_t seats,
                  Draws* draws) noexcept {
  if (!pile->is_pile || give(from, pile, card, seats, draws) < 0) return kRefused;
  const auto to_bottom = [&](auto* first) {
    std::rotate(first, first + pile->size - 1, first + pile->size);
  };
  to_bottom(pile->order());
  if (pile->blind() != 0) to_bottom(pile->knowers());
  return card;
}

std::int64_t give_all(Zone* from, Zone* to, std::int64_t /*card*/, std::int64_t /*seats*/,
                      Draws* /*draws*/) noexcept {
  if (from == to) return 0;
  const Seats witnesses = from->seers | to->seers;
  settle(*from, witnesses);
  settle(*to);
  if (from->is_pile) {
    for (int place = 0; place < from->size; ++place) {
      to->put(from->order()[place], witnesses | (from->blind() != 0 ? from->knowers()[place] : 0));
    }
  } else if (to->is_pile) {
    from->bag().for_each([&](int card, int copies) {
      while (copies-- > 0) to->put(card, witnesses);
    });
  } else {
    for (const int seat : Members(to->blind())) {
      to->known(seat).add_all(has(witnesses, seat) ? from->bag() : from->known(seat));
    }
    to->bag().add_all(from->bag());
    to->size += from->size;
  }
  from->clear();
  return 0;
}

// Each seat's knowledge goes with the cards.
std::int64_t swap_all(Zone* one, Zone* other, std::int64_t /*card*/, std::int64_t /*seats*/,
                      Draws* /*draws*/) noexcept {
  if (one->is_pile || other->is_pile) return kRefused;
  for (const Zone* zone : {one, other}) {
    unlink(*zone, 0);
    zone->begin_transit();
  }
  one->bag().trade(other->bag());
  std::swap(one->size, other->size);
  const auto with_bags = [](const Zone* zone) { return zone->blind() | zone->owner(); };
  for (const int seat : Members(with_bags(one) & with_bags(other)))
    one->known(seat).trade(other->known(seat));
  for (const auto& [zone, seen] : {std::pair(one, other), std::pair(other, one)}) {
    for (const int seat : Members(with_bags(zone) & ~with_bags(seen))) {
      zone->known(seat).clear();
      zone->known(seat).add_all(zone->bag());
    }
  }
  return 0;
}

std::int64_t show_top(Zone* pile, Zone* /*same*/, std::int64_t count, std::int64_t seats,
                      Draws* /*draws*/) noexcept {
  if (!pile->is_pile || count < 0 || count > pile->size) return kRefused;
  if (pile->blind() == 0) return 0;
  for (auto place = pile->size - count; place < pile->size; ++place) {
    pile->knowers()[place] |= seats & pile->blind();
  }
  return 0;
}

std::int64_t show(Zone* zone, Zone* /*same*/, std::int64_t card, std::int64_t seats,
                  Draws* /*draws*/) noexcept {
  if (!zone->bag().holds(card)) return kRefused;
  settle(*zone, seats);
  for (const int seat : Members(seats & zone->blind())) {
    if (zone->is_pile) {
      zone->knowers()[place_of(*zone, static_cast<int>(card))] |= bit(seat);
    } else if (!zone->known(seat).holds(card)) {
      zone->known(seat).add(static_cast<int>(card));
    }
  }
  return 0;
}

std::int64_t show_all(Zone* zone, Zone* same, std::int64_t /*card*/, std::int64_t seats,
                      Draws* draws) noexcept {
  if (zone->is_pile) return show_top(zone, same, zone->size, seats, draws);
  settle(*zone, seats);
  for (const int seat : Members(seats & zone->blind())) {
    zone->known(seat).clear();
    zone->known(seat).add_all(zone->bag());
  }
  return 0;
}

std::int64_t shuffle(Zone* pile, Zone* /*same*/, std::int64_t /*card*/, std::int64_t /*seats*/,
                     Draws* draws) noexcept {
  if (!pile->is_pile) return kRefused;
  forget_order(*pile);
  for (int last = pile->size - 1; last > 0; --last) {
    const std::int64_t other = draws->below(last + 1);
    if (other < 0) return kRefused;
    std::swap(pile->order()[last], pile->order()[other]);
  }
  return 0;
}

}  // namespace

std::int64_t Draws::below(std::int64_t count) noexcept {
  if (count < 1 || count > INT32_MAX) return kRefused;
  if (source == nullptr) return chance.below(0, static_cast<int>(count));
  try {
    return (*source)(static_cast<int>(count));
  } catch (...) {
    *failure = std::current_exception();
    return kRefused;
  }
}

int Bag::nth(int place) const {
  if (counted_ > 0) {
    // A branch for each card would be mispredicted.
    int card = 0;
    for (int index = 0, passed = 0; index < counted_; ++index) {
      passed += counts()[index];
      card += passed <= place;
    }
    return card;
  }
  int word = 0;
  for (; word + 1 < words_ && place >= count_of(bits_[word]); ++word)
    place -= count_of(bits_[word]);
  return (64 * word) + playout::nth(bits_[word], place);
}

// No count passes 127, so the counts are added a word at a time.
void Bag::add_all(const Bag& other) const {
  for (int word = 0; word < words_; ++word) bits_[word] |= other.bits_[word];
  for (int word = words_; word < words_ + (counted_ / 8); ++word) bits_[word] += other.bits_[word];
}

void Bag::trade(const Bag& other) const {
  for (int word = 0; word < words_ + (counted_ / 8); ++word)
    std::swap(bits_[word], other.bits_[word]);
}

void Bag::clear() const { std::fill_n(bits_, words_ + (counted_ / 8), 0); }

void Zone::begin_transit() const {
  if (owner() != 0 && !std::exchange(notes().is_in_transit, true))
    known(std::countr_zero(owner())).add_all(bag());
}

const Zone* Zone::holder_for(int seat) const {
  const Zone* found = holder();
  if (found == nullptr || !has(blind() & found->blind(), seat)) return nullptr;
  bool knows_any = false;
  known(seat).for_each([&](int /*card*/, int /*copies*/) { knows_any = true; });
  return knows_any ? found : nullptr;
}

void Zone::link_to(Zone& holder) const {
  notes().holder = static_cast<std::int16_t>(holder.at(0) - at(0));
  holder.notes().source = static_cast<std::int16_t>(at(0) - holder.at(0));
}

void Zone::set_aside(int card, Zone& holder, Seats witnesses) {
  bag().remove(card);
  --size;
  holder.put(card, witnesses);
  link_to(holder);
}

void Zone::put(int card, Seats witnesses) {
  bag().add(card);
  if (is_pile) {
    order()[size] = static_cast<std::int16_t>(card);
    if (blind() != 0) knowers()[size] = witnesses & blind();
  } else {
    for (const int seat : Members(witnesses & blind())) known(seat).add(card);
  }
  ++size;
}

void Zone::clear() {
  bag().clear();
  if (is_pile) {
    forget_order(*this);
    std::fill_n(order(), size, 0);
  } else {
    for (const int seat : Members(blind())) known(seat).clear();
  }
  if (has_notes) notes() = {};
  size = 0;
}

std::vector<int> Zone::cards() const {
  if (is_pile) return {order(), order() + size};
  std::vector<int> all;
  bag().for_each([&](int card, int copies) { all.insert(all.end(), copies, card); });
  return all;
}

const std::vector<std::pair<std::string_view, ZoneMethod>>& zone_methods() {
  static const std::vector<std::pair<std::string_view, ZoneMethod>> methods{
      {"give", give},         {"give_all", give_all}, {"deal", deal}, {"draw", draw},
      {"tuck", tuck},         {"swap", swap_all},     {"show", show}, {"show_all", show_all},
      {"show_top", show_top}, {"shuffle", shuffle}};
  return methods;
}

}  // namespace playout::foreign
