#include "run/bot.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace playout {

Table::Table(std::vector<std::shared_ptr<Bot>> bots, std::vector<Seating> seatings, int players)
    : bots_(std::move(bots)), seatings_(std::move(seatings)) {
  if (seatings_.empty() || seatings_.size() > 256) throw InputError("give 1 to 256 seatings");
  for (const Seating& seating : seatings_) {
    if (std::ssize(seating.bots) != players) throw InputError("a seating needs a bot per seat");
    Lineup& lineup = lineups_.emplace_back();
    lineup.rotation = seating.rotation;
    for (int seat = 0; seat < players; ++seat) {
      lineup.bots[seat] = bots_.at(seating.bots[seat]).get();
      lineup.origins[seat] = seat_origin(seating.rotation, seat);
    }
  }
}

bool Table::is_all_inside() const { return std::ranges::count(bots_, nullptr) == 0; }

}  // namespace playout
