#include "guided/race.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace playout::guided {
namespace {

constexpr int kWorldsToTell = 8;  // a standard error
// For the least likely move. More helps a rough function, and less a good one.
constexpr float kMostPenalty = 0.4F;
constexpr float kWorldsOfPrior = 30;
constexpr float kAllButWon = 0.99F;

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

// A function's errors may be the same in every line, so the prior or the ratings keep a say, which
// fades as the worlds grow many. A model has learned its value and its policy together.
float Race::standing(const Evidence::Entry& entry) const {
  const float merit = judge_.merit(entry.worth);
  if (!judge_.has_value() || judge_.has_model() || entry.first.share > kAllButWon) return merit;
  const float root = std::sqrt(std::sqrt(std::sqrt(candidates_[entry.opening].weight)));
  const float say = kWorldsOfPrior / (kWorldsOfPrior + static_cast<float>(evidence_.worlds()));
  return merit - (kMostPenalty * say * (1 - root));
}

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
    return std::pair(-standing(entry), entry.opening);
  });
}

void Race::drop_those_behind(float errors) {
  if (evidence_.worlds() < kWorldsToTell) return;
  const auto& live = evidence_.entries();
  const float least = standing(live.front()) - (errors * evidence_.error());
  while (standing(live.back()) < least) keep(live.size() - 1);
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
  std::ranges::reverse_copy(dropped_, candidates_.begin());
  for (Candidate& one : candidates_) one.worth += best.worth;
}

}  // namespace playout::guided
