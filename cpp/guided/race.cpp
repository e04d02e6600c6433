#include "guided/race.hpp"

#include <algorithm>
#include <utility>

namespace playout::guided {
namespace {

constexpr float kClearlyBehind = 3;  // standard errors,
constexpr int kWorldsToTell = 8;     // once there are so many worlds

std::vector<Worth> worths_of(std::span<const Candidate> candidates) {
  std::vector<Worth> worths(candidates.size());
  std::ranges::transform(candidates, worths.begin(), &Candidate::worth);
  return worths;
}

}  // namespace

Race::Race(const Judge& judge, std::span<Candidate> candidates, std::size_t runners)
    : judge_(judge),
      candidates_(candidates),
      evidence_(judge, worths_of(candidates.first(runners))) {}

std::span<const Moves> Race::openings() {
  openings_.clear();
  for (const Evidence::Entry& entry : evidence_.entries())
    openings_.push_back(candidates_[entry.opening].plan);
  return openings_;
}

void Race::add(std::span<const BySeat> results, int seat) {
  evidence_.add(results, seat);
  evidence_.weigh();
  std::ranges::sort(evidence_.entries(), {}, [&](const Evidence::Entry& entry) {
    return std::pair(-judge_.merit(entry.worth), entry.opening);
  });
}

void Race::drop_those_clearly_behind() {
  if (evidence_.worlds() < kWorldsToTell) return;
  const auto& live = evidence_.entries();
  const float least = judge_.merit(live.front().worth) - (kClearlyBehind * evidence_.error());
  while (judge_.merit(live.back().worth) < least) keep(live.size() - 1);
}

void Race::keep(std::size_t most) {
  for (auto& live = evidence_.entries(); live.size() > most; live.pop_back()) {
    dropped_.push_back(candidates_[live.back().opening]);
    dropped_.back().worth = live.back().worth - live.front().worth;
  }
}

// A move that did not run keeps its distance from the first opinion of the best.
void Race::finish() {
  const Evidence::Entry best = evidence_.entries().front();
  keep(0);
  for (Candidate& one : candidates_.subspan(dropped_.size())) one.worth = one.worth - best.first;
  std::copy(dropped_.rbegin(), dropped_.rend(), candidates_.begin());
  for (Candidate& one : candidates_) one.worth += best.worth;
}

}  // namespace playout::guided
