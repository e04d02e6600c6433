#include "guided/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "core/advice.hpp"

namespace playout::guided {
namespace {

// Before any line is seen, a first opinion counts as so many of them. That belief weighs as much as
// what is seen of so many entries.
constexpr double kUsualWorlds = 8;
constexpr double kUsualEntries = 4;

}  // namespace

Evidence::Evidence(const Judge& judge, std::span<const Worth> first_opinions) : judge_(judge) {
  for (int opening = 0; const Worth first : first_opinions) {
    entries_.push_back({.opening = opening++, .first = first, .worth = first});
  }
}

// The luck that all entries share is no noise.
void Evidence::add(std::span<const BySeat> results, int seat) {
  for (auto result = results.begin(); result != results.end();) {
    ++worlds_;
    Average surprises;
    for (Entry& entry : entries_) {
      const Worth surprise = (*result++)[seat] - entry.mean;
      entry.mean += surprise * (1 / static_cast<float>(worlds_));
      surprises.add(judge_.merit(surprise));
    }
    if (worlds_ < 2) continue;
    noise_squares_ += surprises.spread * (worlds_ - 1) / worlds_;
    noise_count_ += static_cast<double>(surprises.samples - 1);
  }
}

void Evidence::weigh() {
  if (worlds_ == 0) return;
  Average corrections;
  Worth shift;
  for (const Entry& entry : entries_) {
    corrections.add(judge_.merit(entry.mean - entry.first));
    shift += (entry.mean - entry.first) * (1 / static_cast<float>(entries_.size()));
  }
  double trust = worlds_ / (worlds_ + kUsualWorlds);
  if (noise_count_ > 0) {
    const double blur = noise() / worlds_;
    const auto others = static_cast<double>(entries_.size() - 1);
    const double seen = std::max(0.0, corrections.spread - (others * blur));
    const double errors =
        (seen + (kUsualEntries * noise() / kUsualWorlds)) / (others + kUsualEntries);
    trust = blur > 0 ? errors / (errors + blur) : 1;
  }
  for (Entry& entry : entries_) {
    const Worth first = entry.first + shift;
    entry.worth = first + ((entry.mean - first) * static_cast<float>(trust));
  }
}

float Evidence::error() const {
  return noise_count_ > 0 ? static_cast<float>(std::sqrt(2 * noise() / worlds_)) : 0;
}

}  // namespace playout::guided
