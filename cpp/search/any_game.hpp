// The rules of a game and its rules of thumb, with their types erased. A call costs little beside
// that of a value function, so cpp/guided/ is written over this, and is compiled only once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>

#include "core/advice.hpp"
#include "search/horizon.hpp"

namespace playout {

// States and views are plain bytes. The methods trust their caller. Most are those of the Game
// concept, or of a hook in core/hooks.hpp.
class AnyGame {
 public:
  struct Traits {
    std::size_t state_size;
    std::size_t view_size;
    bool has_secrets;
    bool has_ratings;
    bool stops_before_luck;
  };
  using ShareOf = std::function<double(const void* state, int seat)>;

  explicit AnyGame(const Traits& traits) : traits_(traits) {}
  virtual ~AnyGame() = default;
  AnyGame(const AnyGame&) = delete;
  AnyGame& operator=(const AnyGame&) = delete;

  const Traits& traits() const { return traits_; }
  void copy(const void* from, void* state) const { std::memcpy(state, from, traits_.state_size); }

  virtual int players() const = 0;
  virtual int action_count() const = 0;
  virtual void start(void* state, Chance& chance) const = 0;
  virtual Seats to_act(const void* state) const = 0;
  virtual void legal(const void* state, int seat, ActionList& actions) const = 0;
  virtual bool is_legal(const void* state, int seat, Action action) const = 0;
  virtual void apply(void* state, int seat, Action action, Chance& chance) const = 0;
  virtual void apply(void* state, int seat, Action action, EvenLuck& luck) const = 0;
  virtual void apply_before_luck(void* state, int seat, Action action) const = 0;  // if it can stop
  virtual Outcome outcome(const void* state) const = 0;
  virtual int length(const void* state) const = 0;
  virtual void observe(const void* state, int seat, void* view) const = 0;
  virtual void sample(const void* view, Rng& rng, void* state) const = 0;

  virtual std::uint64_t information_key(const void* state, int seat) const = 0;
  // These two only if it has ratings.
  virtual void rate(const void* state, int seat, Actions legal, std::span<float> ratings) const = 0;
  virtual int family(Action action) const = 0;
  // By the rules of thumb if it has any, and else at random.
  virtual Action sensible_action(const void* state, int seat, Rng& rng) const = 0;
  virtual void play_sensibly(void* state, Horizon horizon, SharedStream& stream) const = 0;
  virtual Action habitual_action(const void* state, int seat, Rng& rng) const = 0;
  virtual Advice exact_advice(const void* view, Actions legal, const ShareOf& share_of) const = 0;
  virtual float spread() const = 0;  // see search/spread.hpp

 private:
  Traits traits_;
};

inline int length_of(const AnyGame& game, const void* state) { return game.length(state); }

}  // namespace playout
