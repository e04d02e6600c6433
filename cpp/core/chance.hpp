// The sources of chance that rules are handed. A state holds no future: it asks one of these.
#pragma once

#include <array>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/random.hpp"

namespace playout {

// A game numbers its kinds of chance (a die, a deck) from 0. Each has a stream of its own, so
// the k-th roll of a die is the same however many cards were drawn meanwhile.
inline constexpr int kMaxPurposes = 4;

template <class Source>
concept ChanceSource = requires(Source source, int purpose, int count) {
  { source.below(purpose, count) } -> std::same_as<int>;
};

struct Chance {
  std::uint64_t key = 0;
  std::array<std::uint32_t, kMaxPurposes> events{};  // drawn so far, by purpose

  constexpr int below(int purpose, int count) {
    assert(purpose >= 0 && purpose < kMaxPurposes && count > 0);
    Rng rng(key, chance_origin(purpose) + (events[purpose]++ * kDrawStep));
    return static_cast<int>(rng.below(count));
  }
};

// One of several worlds, among which the outcomes of the first draw are spread evenly. An average
// over them all is then much closer to the truth than one over independent worlds.
class EvenLuck {
 public:
  constexpr EvenLuck(Chance chance, int world, int worlds)
      : chance_(chance), world_(world), worlds_(worlds) {}

  constexpr int below(int purpose, int count) {
    const int outcome = chance_.below(purpose, count);
    if (has_drawn_ || count == 1) return outcome;
    has_drawn_ = true;
    return static_cast<int>(((std::int64_t{world_} * count) + outcome) / worlds_);
  }

  constexpr bool has_drawn() const { return has_drawn_; }
  // The plain chance that all later draws follow.
  constexpr Chance& rest() { return chance_; }
  constexpr void go_on_from(const Chance& later) {
    has_drawn_ = has_drawn_ || later.events != chance_.events;
    chance_ = later;
  }

 private:
  Chance chance_;
  int world_;
  int worlds_;
  bool has_drawn_ = false;
};

// Asks the rules to leave undone whatever needs a draw. Only rules that declare `kStopsBeforeLuck`
// are handed it, and they ask `is_withheld` before they draw.
struct NoLuck {
  static int below(int /*purpose*/, int /*count*/) {
    assert(false);
    return 0;
  }
};

template <ChanceSource Source>
constexpr bool is_withheld(const Source& /*chance*/) {
  return std::same_as<Source, NoLuck>;
}

// Gives scripted outcomes while they last and the generator's after that, and remembers them all.
class Tape {
 public:
  struct Draw {
    int place;  // among those that were used
    int count;
  };

  explicit Tape(Chance chance, std::vector<int> script = {})
      : chance_(chance), script_(std::move(script)) {}

  int below(int purpose, int count) {
    int outcome = chance_.below(purpose, count);
    if (used_.size() < script_.size()) {
      outcome = script_[used_.size()];
    } else if (count > 1 && !first_unscripted_) {
      first_unscripted_ = {static_cast<int>(used_.size()), count};
    }
    if (outcome < 0 || outcome >= count) {
      throw InputError("the chance outcome " + std::to_string(outcome) + " must be from 0 to " +
                       std::to_string(count - 1));
    }
    used_.push_back(outcome);
    return outcome;
  }

  const Chance& chance() const { return chance_; }
  const std::vector<int>& used() const { return used_; }
  // Of the draws that had more than one outcome.
  const std::optional<Draw>& first_unscripted() const { return first_unscripted_; }

 private:
  Chance chance_;
  std::vector<int> script_;
  std::vector<int> used_;
  std::optional<Draw> first_unscripted_;
};

}  // namespace playout
