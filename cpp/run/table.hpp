// Who sits where.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "run/bot.hpp"

namespace playout {

struct Seating {
  // By seat: an index into the table's bots, or -n for the n-th of the deal's company.
  std::vector<int> bots;
  std::uint32_t rotation = 0;
};

// A seating ready for play. A null bot is one that moves from outside the engine.
struct Lineup {
  std::array<const Bot*, kMaxSeats> bots{};
  std::array<std::uint64_t, kMaxSeats> origins{};
  std::array<int, kMaxSeats> indexes{};  // into the table's bots
  std::uint32_t rotation = 0;
};

inline constexpr int kMaxPool = 256;

// The bots that fill the open seats of one deal: a byte for each, with its place in the pool.
class Company {
 public:
  Company() = default;
  Company(std::uint64_t deal_key, int players, int pool) {
    Rng rng(deal_key, kCompanyOrigin);
    for (int place = 0; place < players - 1; ++place) {
      bytes_ |= std::uint64_t{rng.below(pool)} << (8 * place);
    }
  }

  int operator[](int place) const { return static_cast<std::uint8_t>(bytes_ >> (8 * place)); }
  bool operator==(const Company&) const = default;

 private:
  std::uint64_t bytes_ = 0;
};

// What the games of a block are to show.
struct Contest {
  int pool = 0;                // the last so many bots fill the open seats
  bool is_mixed = false;       // each bot has one seat in each seating
  bool counts_shares = false;  // see Totals::share_counts
};

// Every deal is played once in each seating, and these games are its block.
class Table {
 public:
  Table(std::vector<std::shared_ptr<Bot>> bots, std::vector<Seating> seatings, int players,
        Contest contest = {});

  const std::vector<Seating>& seatings() const { return seatings_; }
  int size() const { return static_cast<int>(seatings_.size()); }
  int players() const { return static_cast<int>(seatings_.front().bots.size()); }
  int pool() const { return contest_.pool; }
  bool is_mixed() const { return contest_.is_mixed; }
  bool counts_shares() const { return contest_.counts_shares; }
  bool is_all_inside() const;

  // Its open seats, if there is a pool, have the first bot of that.
  const Lineup& lineup(int seating) const { return lineups_[seating]; }
  Lineup lineup(int seating, Company company) const;

 private:
  void check(const Seating& seating, int players) const;

  std::vector<std::shared_ptr<Bot>> bots_;
  std::vector<Seating> seatings_;
  std::vector<Lineup> lineups_;
  Contest contest_;
};

}  // namespace playout
