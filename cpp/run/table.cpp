#include "run/table.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace playout {

Table::Table(std::vector<std::shared_ptr<Bot>> bots, std::vector<Seating> seatings, int players,
             Contest contest)
    : bots_(std::move(bots)), seatings_(std::move(seatings)), contest_(contest) {
  if (seatings_.empty() || seatings_.size() > 256) throw InputError("give 1 to 256 seatings");
  if (is_mixed() && size() > 2 * kMaxSeats) throw InputError("too many seatings to be mixed");
  if (pool() < 0 || pool() > kMaxPool || pool() > std::ssize(bots_)) {
    throw InputError("there is no such pool");
  }
  for (int seating = 0; seating < size(); ++seating) {
    check(seatings_[seating], players);
    Lineup& blank = lineups_.emplace_back();
    blank.rotation = seatings_[seating].rotation;
    for (int seat = 0; seat < players; ++seat) {
      blank.origins[seat] = seat_origin(blank.rotation, seat);
    }
    blank = lineup(seating, {});
  }
}

void Table::check(const Seating& seating, int players) const {
  if (std::ssize(seating.bots) != players) throw InputError("a seating needs a bot per seat");
  for (const int bot : seating.bots) {
    const bool is_open = bot < 0 && bot > -players && pool() > 0;
    if (!is_open && (bot < 0 || bot >= std::ssize(bots_))) throw InputError("there is no such bot");
    if (is_mixed() && (is_open || bot >= players || std::ranges::count(seating.bots, bot) > 1)) {
      throw InputError("at a mixed table, each bot has one seat");
    }
  }
}

Lineup Table::lineup(int seating, Company company) const {
  Lineup lineup = lineups_[seating];
  const int first_of_pool = static_cast<int>(bots_.size()) - pool();
  for (int seat = 0; const int bot : seatings_[seating].bots) {
    lineup.indexes[seat] = bot >= 0 ? bot : first_of_pool + company[-1 - bot];
    lineup.bots[seat] = bots_[lineup.indexes[seat]].get();
    ++seat;
  }
  return lineup;
}

bool Table::is_all_inside() const { return std::ranges::count(bots_, nullptr) == 0; }

}  // namespace playout
