// A Definition under one choice of options: its first state, its actions, and where each item of a
// field lies in the state and in each seat's view.
#pragma once

#include <array>
#include <vector>

#include "foreign/definition.hpp"
#include "foreign/zone.hpp"

namespace playout::foreign {

// One number or zone of a field.
struct Item {
  const Slot* slot;
  int offset;
  int place;  // among the field's items in the view
  bool is_hidden;

  // Among the zones where cards can be set aside, or else 0.
  int aside_number() const { return slot->first_aside == 0 ? 0 : slot->first_aside + place; }
  int number(const State& state) const { return load(state.at(offset), slot->item_bytes); }
  void set(State& state, int number) const { store(state.at(offset), slot->item_bytes, number); }
  Zone& zone(State& state) const { return *reinterpret_cast<Zone*>(state.at(offset)); }
  const Zone& zone(const State& state) const {
    return *reinterpret_cast<const Zone*>(state.at(offset));
  }
};

// As these items count them; 0 for a zone that is none of them.
int aside_number_in(const std::vector<Item>& zones, const State& state, const Zone* holder);
// Null if none has that number.
const Item* with_aside_number(const std::vector<Item>& zones, int number);

// What one seat sees.
struct Sight {
  // Numbers that lie alike in the state and the view.
  struct Run {
    int offset;
    int shown;
    int bytes;
  };

  // What a visible number may be.
  struct Bounds {
    int shown;
    int width;
    int least;
    int most;
  };

  std::vector<Bounds> bounds;
  std::vector<Run> runs;
  std::vector<Item> numbers;  // the other visible ones
  std::vector<Item> hidden_dice;
  std::vector<std::vector<Item>> zones;  // by deck
};

class Layout {
 public:
  Layout(const Definition& definition, const Reader& options);

  // Before `setup`, and with every zone empty.
  const State& blank() const { return *static_cast<const State*>(blank_.at()); }
  void fill_homes(State& state) const;  // puts each deck where it starts
  void end_transits(const State& state) const {
    for (const Item& hand : hands_) hand.zone(state).end_transit();
  }
  // The field's shape, and its items in that order, for the seats in play.
  std::vector<int> shape_of(const Slot& slot) const;
  std::vector<Item> items_of(const Slot& slot, int viewer = kEveryone) const;
  int highest(const Slot& slot) const {
    return slot.kind == Slot::Kind::kSeat ? players_ - 1 : slot.high;
  }

  std::vector<Move> moves;  // by action id
  // By action id and seat: the id that it would have with the most players, and with that seat
  // first.
  std::vector<std::array<int, kMaxSeats>> numbers;
  int number_count = 0;
  std::vector<Sight> sights;

 private:
  void list_moves();
  void number_moves();
  void prepare(const Item& item, State& state) const;
  Sight sight_of(int viewer) const;

  const Definition& definition_;
  int players_;
  Storage blank_;
  std::vector<Item> homes_;
  std::vector<Item> hands_;  // the zones with notes
};

}  // namespace playout::foreign
