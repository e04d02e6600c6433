// A game with its types erased. States and views cross this interface as plain bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/columns.hpp"
#include "core/game.hpp"
#include "learn/learner.hpp"
#include "run/table.hpp"
#include "search/rollout.hpp"

namespace playout {

// Aligned, zeroed storage for `count` structs whose type has been erased.
class Storage {
 public:
  explicit Storage(std::size_t size, std::size_t count = 1)
      : stride_((size + 7) / 8), words_(stride_ * count) {}
  void* at(std::size_t index = 0) { return &words_[index * stride_]; }
  const void* at(std::size_t index = 0) const { return &words_[index * stride_]; }
  bool operator==(const Storage&) const = default;

 private:
  std::size_t stride_;
  std::vector<std::uint64_t> words_;
};

struct BotInfo {
  std::string_view name;
  std::string_view summary;
  int version = 0;
  Options options;
  bool takes_value = false;
  bool needs_model = false;
  bool advises = false;
};

class Engine;

// What is known of a game before its options are chosen.
struct GameInfo {
  std::string_view name;
  std::string_view summary;
  std::int64_t rules_version = 0;
  Options options;
  std::vector<BotInfo> bots;
  std::size_t state_size = 0;
  std::size_t view_size = 0;
  std::size_t action_size = 0;
  Fields view_fields;
  Fields action_fields;
  std::shared_ptr<Engine> (*make)(const GameInfo& self, const Reader& options) = nullptr;
  bool is_foreign = false;      // its rules are a user's, and so any call of them may throw
  bool is_interpreted = false;  // they run as Python

  // Python would run one at a time, and hears Ctrl-C only in the caller's.
  int useful_threads(int wanted) const { return is_interpreted ? 1 : wanted; }
};

// Where games begin, and what is kept of them besides their outcomes.
struct Endpoints {
  const void* from = nullptr;  // a state to play on from, instead of a new deal
  std::byte* final_views = nullptr;
  std::size_t view_stride = 0;
};

// Its methods trust their caller; Position, Observation and GameBatch check what users send.
class Engine {
 public:
  Engine() = default;
  virtual ~Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  virtual const GameInfo& info() const = 0;
  virtual int players() const = 0;
  virtual int action_count() const = 0;
  virtual void action_info(Action action, void* info) const = 0;
  virtual std::string action_name(Action action) const = 0;
  virtual std::shared_ptr<Bot> make_bot(std::string_view name, const Reader& options,
                                        const Valuation& valuation) const = 0;
  virtual std::shared_ptr<const Learner> make_learner() const = 0;

  virtual void start(void* state, Chance& chance) const = 0;
  virtual void start(void* state, Tape& tape) const = 0;
  virtual Seats to_act(const void* state) const = 0;
  virtual void legal(const void* state, int seat, ActionList& actions) const = 0;
  // Sets the legal actions' places in a mask that is zeroed.
  virtual void mark_legal(const void* state, int seat, std::uint8_t* mask) const = 0;
  virtual void apply(void* state, int seat, Action action, Chance& chance) const = 0;
  virtual bool try_apply(void* state, int seat, Action action, Chance& chance) const = 0;
  virtual void apply(void* state, int seat, Action action, Tape& tape) const = 0;
  virtual Outcome outcome(const void* state) const = 0;
  virtual void observe(const void* state, int seat, void* view) const = 0;
  virtual bool can_sample(const void* view) const = 0;  // see GuardsSampling
  virtual void sample(const void* view, Rng& rng, void* state) const = 0;
  virtual std::string render(const void* state, int viewer) const = 0;
  virtual Value write(const void* state) const = 0;
  virtual void read(const Reader& position, Chance& chance, void* state) const = 0;
  // Writes the seat's view after each action, all in one sampled world.
  virtual void after(const void* view, Actions actions, bool whole_turn, Rng& rng,
                     void* views) const = 0;
  virtual void evaluate(const void* view, Actions actions, int playouts, Rng& rng,
                        std::span<std::int64_t> shares) const = 0;

  // Lets the lineup's bots move. Returns the seat that must move from outside or whose bot
  // failed, or kGameOver. Of seats that act at once, the lowest goes first.
  virtual int advance(void* state, SeatStreams& streams, const Lineup& lineup) const = 0;
  // The move that `advance` would make, or kNoAction if the bot fails. See Bot::choose_aloud.
  virtual Action ask_aloud(const Bot& bot, const void* state, int seat, Rng rng,
                           Advice& opinions) const = 0;
  // A copy of the state `from`, or else a new deal.
  void begin(void* state, const void* from, Chance& chance) const {
    if (from == nullptr) {
      start(state, chance);
    } else {
      std::memcpy(state, from, info().state_size);
    }
  }

  // Plays whole games. Returns how many were finished, which is fewer if a bot failed.
  virtual int play(const Lineup& lineup, const Deals& deals, const Endpoints& ends,
                   Columns& columns) const = 0;
};

// In the order of cpp/games/registry.txt, from which the build generates it.
std::span<const GameInfo* const> registered_games();

}  // namespace playout
