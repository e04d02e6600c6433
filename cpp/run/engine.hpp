// A game with its types erased. States and views cross this interface as plain bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/columns.hpp"
#include "core/game.hpp"
#include "core/storage.hpp"
#include "learn/learner.hpp"
#include "run/game_row.hpp"
#include "run/table.hpp"
#include "search/any_game.hpp"

namespace playout {

struct BotInfo {
  std::string_view name;
  std::string_view summary;
  int version = 0;
  Options options;
  bool takes_value = false;
  bool takes_prior = false;
  bool takes_rollout = false;
  bool needs_value = false;  // and so, unless it is given one, the model that ships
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
  Efforts efforts{};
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

// How far `after` plays a move on.
struct HowFar {
  bool whole_turn = true;
  bool luck = true;  // without it, rules that can do so stop before they draw
};

// Its methods trust their caller; Position, Observation and GameBatch check what users send.
class Engine : public AnyGame {
 public:
  using AnyGame::AnyGame;
  using AnyGame::apply;
  using AnyGame::start;

  virtual const GameInfo& info() const = 0;
  virtual void action_info(Action action, void* info) const = 0;
  virtual std::string action_name(Action action) const = 0;
  // For the game's BotList; run/guided_bots.hpp makes any bot.
  virtual std::shared_ptr<Bot> make_bot(std::string_view name, const Reader& options,
                                        const std::optional<CompiledValue>& value) const = 0;
  virtual std::shared_ptr<const Learner> make_learner() const = 0;

  virtual void start(void* state, Tape& tape) const = 0;
  // Sets the legal actions' places in a mask that is zeroed.
  virtual void mark_legal(const void* state, int seat, std::uint8_t* mask) const = 0;
  virtual bool try_apply(void* state, int seat, Action action, Chance& chance) const = 0;
  virtual void apply(void* state, int seat, Action action, Tape& tape) const = 0;
  // The other fields may be left with anything in them.
  virtual void observe_fields(const void* state, int seat, const FieldSet& wanted,
                              void* view) const = 0;
  virtual bool can_sample(const void* view) const = 0;  // see GuardsSampling
  virtual bool adds_up(const void* view) const = 0;     // see ChecksCounts
  virtual std::string render(const void* state, int viewer) const = 0;
  virtual Value write(const void* state) const = 0;
  virtual void read(const Reader& position, Chance& chance, void* state) const = 0;
  // Writes the seat's view after each action, all in one sampled world.
  virtual void after(const void* view, Actions actions, HowFar how_far, Rng& rng,
                     void* views) const = 0;
  virtual void evaluate(const void* view, Actions actions, int playouts, Rng& rng,
                        std::span<std::int64_t> shares) const = 0;

  // Lets the lineup's bots move. Returns the seat that must move from outside or whose bot
  // failed, or kGameOver. Of seats that act at once, the lowest goes first.
  virtual int advance(void* state, SeatStreams& streams, const Lineup& lineup) const = 0;
  // The move that `advance` would make, or kNoAction if the bot fails. `opinions` may be null; see
  // Bot::choose_aloud.
  virtual Action ask(const Bot& bot, const void* state, int seat, Rng rng,
                     Advice* opinions) const = 0;
  // The same in each of these rows in which a move was made.
  virtual void advance_rows(GameRows games, std::size_t begin, std::size_t end) const = 0;
  // For rows that wait.
  virtual void show_rows(GameRows games, std::span<const std::int32_t> rows, Shown shown) const = 0;
  // Returns how many it has applied, which is fewer at a row that does not wait or refuses its
  // move.
  virtual std::size_t apply_in_rows(GameRows games, std::span<const std::int32_t> rows,
                                    const std::int64_t* actions) const = 0;
  // A copy of the state `from`, or else a new deal.
  void begin(void* state, const void* from, Chance& chance) const {
    if (from == nullptr) {
      start(state, chance);
    } else {
      copy(from, state);
    }
  }

  // Plays whole games. Returns how many were finished, which is fewer if a bot failed.
  virtual int play(const Lineup& lineup, const Deals& deals, const Endpoints& ends,
                   Columns& columns) const = 0;
};

// In the order of cpp/games/registry.txt, from which the build generates it.
std::span<const GameInfo* const> registered_games();

}  // namespace playout
