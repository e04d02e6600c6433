#include "games/gops/solver/stakes.hpp"

#include <algorithm>
#include <utility>

#include "core/interrupt.hpp"

namespace playout::gops::solver {
namespace {

constexpr std::uint32_t key_of(Stakes stakes) {
  return stakes.prizes_left << 16 | stakes.pot << 9 | (stakes.lead + (2 * kDecisiveLead));
}

}  // namespace

Stakes Stakes::after(Result result, const Problem& problem) const {
  const int carried = result == kTied && problem.rules.ties == Ties::kCarry ? pot : 0;
  if (problem.objective == Objective::kPoints) return {prizes_left, carried, 0};
  const int gained = result == kTied ? 0 : (result == kWon ? pot : -pot);
  if (!problem.payoffs.empty()) return {prizes_left, carried, lead + gained};
  // All leads that cannot be caught are alike.
  const int decisive = worth(prizes_left) + carried + 1;
  return {prizes_left, carried, std::clamp(lead + gained, -decisive, decisive)};
}

void StakesList::add(Stakes stakes, int ties) {
  const auto [place, is_new] = index_.try_emplace(key_of(stakes), entries_.size());
  if (is_new) entries_.push_back({stakes, ties});
  int& least_ties = entries_[place->second].least_ties;
  least_ties = std::min(least_ties, ties);
}

// This order is part of the file format.
void StakesList::sort() {
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return std::pair(a.least_ties, key_of(a.stakes)) < std::pair(b.least_ties, key_of(b.stakes));
  });
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    index_[key_of(entries_[i].stakes)] = i;
    std::fill(count_within_.begin() + entries_[i].least_ties, count_within_.end(), i + 1);
  }
}

std::optional<std::uint32_t> StakesList::find(Stakes stakes) const {
  const auto found = index_.find(key_of(stakes));
  if (found == index_.end()) return std::nullopt;
  return found->second;
}

std::uint32_t StakesList::at(Stakes stakes) const { return index_.at(key_of(stakes)); }

StakesList first_rounds(const Problem& problem) {
  StakesList list;
  if (problem.is_whole_game()) {
    list.add({first_bits(problem.rules.cards), 0, 0}, 0);
    return turn_prize(list, problem.rules);
  }
  const Stakes start{problem.start.prizes_left, problem.start.pot, problem.start.lead};
  list.add(start, 0);
  list.add(start.mirrored(), 0);
  list.sort();
  return list;
}

StakesList settle(const StakesList& rounds, const Problem& problem) {
  StakesList settled;
  for (const auto& [stakes, ties] : rounds.entries()) {
    checkpoint();
    for (const Result result : kResults) {
      settled.add(stakes.after(result, problem), result == kTied ? ties + 1 : 0);
    }
  }
  settled.sort();
  return settled;
}

StakesList turn_prize(const StakesList& settled, const Rules& rules) {
  StakesList rounds;
  for (const auto& [stakes, ties] : settled.entries()) {
    checkpoint();
    for (const int prize : cards_in(rules.next_prizes(stakes.prizes_left))) {
      rounds.add(stakes.with_turned(prize), ties);
    }
  }
  rounds.sort();
  return rounds;
}

}  // namespace playout::gops::solver
