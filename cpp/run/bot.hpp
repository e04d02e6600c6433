// Bots with their types erased, and who sits where.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/hooks.hpp"

namespace playout {

// Machine code of the user's own. It may write to its arguments, and may return anything.
using BotFunction = Action (*)(void* view, Action* legal, std::int32_t count, Rng* rng);

class Bot {
 public:
  explicit Bot(PolicyId policy, BotFunction function = nullptr)
      : policy_(policy), function_(function) {}
  virtual ~Bot() = default;
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  // A bot that is not built in may spoil the view and the list, and its answer must be checked.
  virtual Action choose(const void* view, Actions legal, Rng& rng) const = 0;

  PolicyId policy() const { return policy_; }
  BotFunction function() const { return function_; }  // null if it is built in

 private:
  PolicyId policy_;
  BotFunction function_;
};

std::shared_ptr<Bot> compiled_bot(BotFunction function);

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
