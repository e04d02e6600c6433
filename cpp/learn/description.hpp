// A position as a network sees it: a few parts, each a short list of the inputs that are not zero.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/containers.hpp"

namespace playout {

// Whom a part is about. Parts of one role count alike, so one network serves any number of seats.
enum class Role : std::int32_t { kOwn, kRival, kTable };
inline constexpr int kRoles = 3;

struct Input {
  std::int32_t index;
  float value;
};

struct InputGroup {
  Role role;
  float weight;  // how much it counts
  std::int32_t begin;
  std::int32_t end;
};

// What the game's own reckoning says, in points. The network only has to correct it.
struct Guess {
  float lead = 0;
  float spread = 1;  // about how far the final lead will be from that
  float unit = 1;    // a large correction
};

// A description that lives elsewhere.
struct Described {
  std::span<const Input> inputs;
  std::span<const InputGroup> parts;
  Guess guess;

  std::span<const Input> inputs_of(const InputGroup& part) const {
    return inputs.subspan(part.begin, part.end - part.begin);
  }
};

struct Description {
  static constexpr int kMostInputs = 4096;
  static constexpr int kMostParts = 16;

  std::array<Input, kMostInputs> inputs;
  SmallList<InputGroup, kMostParts> parts;
  Guess guess;

  operator Described() const {
    return {{inputs.data(), static_cast<std::size_t>(parts.empty() ? 0 : parts.end()[-1].end)},
            parts,
            guess};
  }
};

// A place on a scale from 0 to `knots` - 1, as a mixture of the two knots beside it. The network
// can then give a number any smooth meaning.
struct Blend {
  Blend(float place, int knots) : knots(knots) {
    const float inside = place > 0 ? std::min(place, static_cast<float>(knots - 1)) : 0;
    lower = std::min(static_cast<int>(inside), knots - 2);
    upper_share = inside - static_cast<float>(lower);
  }

  int knots;
  int lower;
  float upper_share;
};

// Each call takes the next few of the network's inputs, so a game must make the same calls in every
// position. A value of 0 takes the inputs and sets none.
class InputWriter {
 public:
  void number(float value) { one_of(0, 1, value); }

  // A choice out of range counts as the nearest.
  void one_of(int choice, int choices, float value = 1) {
    put(std::clamp(choice, 0, choices - 1), value);
    taken_ += choices;
  }

  void some_of(std::uint64_t set, int choices, float value = 1) {
    for (const int choice : Members(set)) put(choice, value);
    taken_ += choices;
  }

  void between(Blend place, float value = 1) { between(place, 0, 1, value); }

  // A scale for each of the choices.
  void between(Blend place, int choice, int choices, float value = 1) {
    put(std::clamp(choice, 0, choices - 1) * place.knots, place, value);
    taken_ += choices * place.knots;
  }

  void between(Blend place, Blend other, float value = 1) {
    put(other.lower * place.knots, place, value * (1 - other.upper_share));
    put((other.lower + 1) * place.knots, place, value * other.upper_share);
    taken_ += other.knots * place.knots;
  }

  // For any number of choices out of the same ones: `put` each, and then `pass` them all.
  void put(int choice, float value = 1) {
    assert(choice >= 0 && next_ < end_);
    *next_ = {static_cast<std::int32_t>(taken_ + choice), value};
    next_ += value != 0;
  }
  void put(int first, Blend place, float value = 1) {
    put(first + place.lower, value * (1 - place.upper_share));
    put(first + place.lower + 1, value * place.upper_share);
  }
  void pass(int choices) { taken_ += choices; }

 protected:
  explicit InputWriter(std::span<Input> room)
      : first_(room.data()), next_(first_), end_(first_ + room.size()) {}

  std::int32_t written() const { return static_cast<std::int32_t>(next_ - first_); }

  std::ptrdiff_t taken_ = 0;  // wider than an index, so that storing one does not force a reload

 private:
  Input* first_;
  Input* next_;
  [[maybe_unused]] Input* end_;
};

// A new input goes at the end of the last kind of part, where an older model does not read it.
class Describer : public InputWriter {
 public:
  explicit Describer(Description& description)
      : InputWriter(description.inputs), description_(description) {
    description.parts.clear();
  }

  // A part of a new kind.
  void begin(Role role, float weight = 1) {
    first_of_kind_ = taken_;
    begin_another(role, weight);
  }

  // A part with the inputs of the last one: another player, or another horse.
  void begin_another(Role role, float weight = 1) {
    end_part();
    description_.parts.push_back({role, weight, written(), written()});
    taken_ = first_of_kind_;
    number(1);
  }

  // Returns how many inputs the network needs.
  int finish(const Guess& guess) {
    end_part();
    description_.guess = guess;
    return static_cast<int>(taken_);
  }

 private:
  void end_part() {
    if (!description_.parts.empty()) description_.parts.end()[-1].end = written();
  }

  Description& description_;
  std::ptrdiff_t first_of_kind_ = 0;
};

}  // namespace playout
