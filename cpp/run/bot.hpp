// Bots with their types erased, and who sits where.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/hooks.hpp"
#include "search/deliberation.hpp"

namespace playout {

// Machine code of the user's own. It may write to its arguments, and may return anything.
// run/compiled.hpp says what must lie before the view.
using BotFunction = Action (*)(void* view, Action* legal, std::int32_t count, Rng* rng,
                               const void* options);

// Each takes the view of `seat`, and some of its legal actions, in ascending order.
class Bot {
 public:
  explicit Bot(PolicyId policy, BotFunction function = nullptr, const void* options = nullptr)
      : policy_(policy), function_(function), options_(options) {}
  virtual ~Bot() = default;
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  // kNoAction if its value function fails. The answer of a bot that is not built in must be
  // checked.
  virtual Action choose(const void* view, int seat, Actions legal, Rng& rng) const = 0;
  // The same move. To an empty list, it adds what it thought of the moves that it might have made.
  virtual Action choose_aloud(const void* view, int seat, Actions legal, Rng& rng,
                              Advice& /*opinions*/) const {
    return choose(view, seat, legal, rng);
  }
  // Empty if it has no opinions, or if its value function fails.
  virtual Advice advise(const void* /*view*/, Actions /*legal*/, Rng& /*rng*/) const { return {}; }
  // Null unless it takes a value function. The bot and the arguments must outlive the result.
  virtual std::unique_ptr<Deliberation> deliberate(const void* /*view*/, Actions /*legal*/,
                                                   Rng& /*rng*/, Purpose /*purpose*/) const {
    return nullptr;
  }

  PolicyId policy() const { return policy_; }
  BotFunction function() const { return function_; }  // null if it is built in
  const void* options() const { return options_; }

 private:
  PolicyId policy_;
  BotFunction function_;
  const void* options_;
};

struct Seating {
  std::vector<int> bots;  // by seat: an index into Table::bots
  std::uint32_t rotation = 0;
};

// A seating ready for play. A null bot is one that moves from outside the engine.
struct Lineup {
  std::array<const Bot*, kMaxSeats> bots{};
  std::array<std::uint64_t, kMaxSeats> origins{};
  std::uint32_t rotation = 0;
};

// Every deal is played once in each seating, and these games are its block.
class Table {
 public:
  Table(std::vector<std::shared_ptr<Bot>> bots, std::vector<Seating> seatings, int players);

  const std::vector<Seating>& seatings() const { return seatings_; }
  const Lineup& lineup(int seating) const { return lineups_[seating]; }
  int size() const { return static_cast<int>(seatings_.size()); }
  int players() const { return static_cast<int>(seatings_.front().bots.size()); }
  bool is_all_inside() const;

 private:
  std::vector<std::shared_ptr<Bot>> bots_;
  std::vector<Seating> seatings_;
  std::vector<Lineup> lineups_;
};

}  // namespace playout
