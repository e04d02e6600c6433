#include "games/copenhagen/io/supply.hpp"

#include <tuple>
#include <vector>

namespace playout::copenhagen {
namespace {

using Supplies = std::set<BySize<int>>;

// What may be left of these supplies once the facade's cells of this colour are cut into tiles.
Supplies after_building(const Supplies& supplies, const Facade& facade, int colour) {
  const Cells cells = facade.by_colour[colour];
  std::array<std::vector<Placement>, kCells> by_anchor;
  for (const Placement tile : kTiles.placements) {
    const bool matches = static_cast<int>(tile.colour) == colour && (tile.cells & ~cells) == 0 &&
                         (tile.cells & ~facade.windows) == tile.brick();
    if (matches) by_anchor[lowest(tile.cells)].push_back(tile);
  }
  // A tile only takes cells away, so the largest entry can never be reached again.
  std::set<std::tuple<Cells, BySize<int>>> open;
  for (const BySize<int>& supply : supplies) open.emplace(cells, supply);
  Supplies left;
  while (!open.empty()) {
    const auto [uncut, supply] = open.extract(std::prev(open.end())).value();
    if (uncut == 0) {
      left.insert(supply);
      continue;
    }
    for (const Placement tile : by_anchor[lowest(uncut)]) {
      BySize<int> rest = supply;
      if ((tile.cells & ~uncut) != 0 || rest[tile.size - kSmallest]-- == 0) continue;
      open.emplace(uncut & ~tile.cells, rest);
    }
  }
  return left;
}

}  // namespace

std::set<BySize<int>> possible_supplies(const State& state, int players, int colour) {
  Supplies supplies{copies_of_tiles(players)};
  for (int seat = 0; seat < players; ++seat) {
    supplies = after_building(supplies, state.players[seat].facade, colour);
  }
  return supplies;
}

}  // namespace playout::copenhagen
