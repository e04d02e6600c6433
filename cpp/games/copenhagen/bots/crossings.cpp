// The lines that each placement crosses: a table that is filled when the module is loaded.
#include "games/copenhagen/bots/facade_judge.hpp"

namespace playout::copenhagen {
namespace {

FacadeJudge::Crossings crossings_of(Cells cells, Cells brick) {
  FacadeJudge::Crossings crossings{};
  int count = 0;
  for (int line = 0; line < FacadeJudge::kLines; ++line) {
    const int squares = count_of(cells & FacadeJudge::cells_of(line));
    const int run = (2 * line) + count_of(brick & FacadeJudge::cells_of(line));
    if (squares > 0) crossings[count++] = (run * FacadeJudge::kRun) + squares;
  }
  return crossings;
}

auto all_crossings() noexcept {
  const Tiles tiles = all_tiles();  // kTiles may not have been made yet
  std::array<FacadeJudge::Crossings, kPlacements + kCells> all{};
  auto* next = all.data();
  for (const Placement tile : tiles.placements) *next++ = crossings_of(tile.cells, tile.brick());
  for (int cell = 0; cell < kCells; ++cell) *next++ = crossings_of(bit<Cells>(cell), 0);
  return all;
}

}  // namespace

const decltype(FacadeJudge::kCrossings) FacadeJudge::kCrossings = all_crossings();

}  // namespace playout::copenhagen
