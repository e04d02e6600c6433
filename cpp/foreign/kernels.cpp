#include "core/guards.hpp"
#include "core/interrupt.hpp"
#include "foreign/bots.hpp"

namespace playout::foreign {
namespace {

constexpr int kQuickMovesPerCheckpoint = 4096;

// Only the outcome will be read, so nobody's knowledge need be kept.
void lay_open(const Layout& layout, State& state) {
  for (const std::vector<Item>& zones : layout.sights.front().zones) {
    for (const Item& item : zones) item.zone(state).seers = Zone::kAll;
  }
}

bool refused() {
  rethrow_interruption();
  return false;
}

}  // namespace

bool Kernels::skip_ahead(const Game& game, State& state, Chance& chance, Rng& rng) {
  const Table::Function play = game.definition().table[Entry::kPlay];
  if (play == nullptr || state.has_failed_ahead) return false;
  const State before = state;
  lay_open(game.layout(), state);
  RandomMoves moves{rng.key(), 0, kDrawStep, {rng.position()}};
  Call call{.moves = game.layout().moves.data(), .out = &moves, .draws = {chance}};
  if (play(&state, &call) < 0) {
    state = before;
    state.has_failed_ahead = true;
    return refused();
  }
  chance = call.draws.chance;
  rng = {moves.key, moves.positions.front()};
  return true;
}

bool Kernels::play_lanes(const Game& game, std::span<const PolicyId> policies, Deals deals,
                         std::uint32_t rotation, const State* from, Columns& columns,
                         const Endings<State>& endings) {
  const Table& table = game.definition().table;
  if (endings || table[Entry::kPlay] == nullptr ||
      std::ranges::count(policies, kUniformPolicy) < game.players())
    return false;
  State first = from != nullptr ? *from : game.layout().blank();
  if (from == nullptr) game.layout().fill_homes(first);
  lay_open(game.layout(), first);
  std::array<std::uint64_t, kMaxSeats> origins{};
  for (int seat = 0; seat < game.players(); ++seat) origins[seat] = seat_origin(rotation, seat);
  const std::uint64_t counter = deal_counter(deals.seed, 0);
  Standing standing{};
  for (int row = 0, unchecked = 0; row < deals.count; ++row) {
    State state = first;
    RandomMoves moves{mix(counter + (deals[row] * kDrawStep)), kMaxSeats - 1, kDecisionStep,
                      origins};
    Call call{.moves = game.layout().moves.data(), .out = &moves, .draws = {{moves.key}}};
    if (from == nullptr && table[Entry::kSetup](&state, &call) < 0) return refused();
    if (table[Entry::kPlay](&state, &call) < 0) return refused();
    call.out = &standing;
    if (table[Entry::kScore](&state, &call) < 0) return refused();
    standing.write(row, state, columns);
    unchecked += 1 + state.moves - first.moves;
    if (unchecked < kQuickMovesPerCheckpoint) continue;
    unchecked = 0;
    checkpoint();
  }
  return true;
}

}  // namespace playout::foreign
