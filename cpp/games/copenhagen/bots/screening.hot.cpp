// Most moves have a close relative that is plainly better, and the policy is not asked about those.
#include <algorithm>
#include <array>

#include "games/copenhagen/bots/facade_judge.hpp"
#include "games/copenhagen/bots/features.hpp"

namespace playout::copenhagen {
namespace {

// In the hundredths of a point of the rules of thumb.
constexpr int kCardWorth = 45;
constexpr int kMargin = 70;

// Of the takes that give the same cards and spend the same abilities, the one that leaves the next
// player least. One that spends an ability for nothing is left out too.
void screen_takes(const Game& game, const State& state, Actions takes, ActionList& kept) {
  const Player& next = state.players[seat_after(state.mover, 1, game.players())];
  const Pairs pairs(state, next);
  constexpr std::array<int, kColours> kDigits{1, 4, 13, 32, 71};  // no two sums of three are equal
  std::array<int, kSlots + 1> digits{};
  for (int slot = 0; slot < kSlots; ++slot)
    digits[slot] = kDigits[std::max(state.card_in(slot), 0)];
  const auto cards_of = [&](const Take& take) {
    return digits[take.order[0]] + digits[take.order[1]] + digits[take.order[2]];
  };
  std::array<std::uint16_t, (kMostTaken * kDigits.back()) + 1> best;
  best.fill(UINT16_MAX);
  for (const Action action : takes) {
    const Take& take = kTakeOf[action];
    const int flaws = (16 * has(take.spends, kAnyCards)) + pairs.best_after(take);
    std::uint16_t& least = best[cards_of(take)];
    least = std::min<int>(least, (flaws * 64) + action);
  }
  for (const Action action : takes) {
    kept.push_back(action);
    kept.shrink_to(kept.size() - (best[cards_of(kTakeOf[action])] % 64 != action));
  }
}

// Of each tile's builds, those that the rules of thumb rate close to its best.
void screen_builds(const Game& game, const State& state, Actions builds, ActionList& kept) {
  const Player& player = state.players[state.mover];
  const FacadeJudge judge(player, game.rules(), game.target());
  std::array<int, kPlacements> worths;
  ByColour<BySize<int>> best;
  for (auto& of_colour : best) of_colour.fill(INT32_MIN);
  for (int index = 0; const Action build : builds) {
    const Placement tile = placement_of(build);
    const int worth = judge.shape_worth(tile.cells) + judge.lines_worth(build) -
                      (kCardWorth * price(player.facade, tile));
    int& most = best[tile.colour][tile.size - kSmallest];
    most = std::max(most, worths[index++] = worth);
  }
  for (int index = 0; const Action build : builds) {
    const Placement tile = placement_of(build);
    const bool is_close = worths[index++] >= best[tile.colour][tile.size - kSmallest] - kMargin;
    const bool scores = (in_full_lines(player.facade.filled | tile.cells) & tile.cells) != 0;
    kept.push_back(build);
    kept.shrink_to(kept.size() - !(is_close | scores));
  }
}

}  // namespace

void Features::screen(const State& state, Actions legal, ActionList& kept) const {
  const auto builds = std::ranges::lower_bound(legal, kFirstBuild);
  const auto others = std::ranges::lower_bound(legal, kEndTurn);
  if (builds != legal.begin()) screen_takes(game_, state, {legal.begin(), builds}, kept);
  if (builds != others) screen_builds(game_, state, {builds, others}, kept);
  for (const Action action : Actions(others, legal.end())) kept.push_back(action);
}

}  // namespace playout::copenhagen
