// What a bot thinks of its moves.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/game.hpp"
#include "core/logistic.hpp"

namespace playout {

// A mean that grows by one sample at a time (Welford, 1962).
struct Average {
  std::int64_t samples = 0;
  double mean = 0;
  double spread = 0;  // the sum of the squared deviations

  void add(double sample) {
    const double step = sample - mean;
    mean += step / static_cast<double>(++samples);
    spread += step * (sample - mean);
  }
  // For shares of a win. Without samples the mean is exact, and one sample says nothing.
  double variance_of_mean() const {
    if (samples < 2) return 0.25 * static_cast<double>(samples);
    return spread / static_cast<double>(samples * (samples - 1));
  }
  bool operator==(const Average&) const = default;
};

struct Figure {
  enum class Basis {
    kExact,
    kFreshSamples,    // which had no say in the order of the moves, so an interval is honest
    kFreshEstimates,  // likewise, but each is a model's estimate, and no win or loss
    kJudged,          // the very number that the bot went by
  };

  Basis basis;
  Average average;

  static Figure exact(double value) { return {Basis::kExact, {.mean = value}}; }
};

// Whatever a bot cannot tell is left out.
struct Opinion {
  Action action = kNoAction;
  double probability = 0;             // with which the bot plays it
  std::optional<Figure> win_share{};  // from 0 to 1
  std::optional<Figure> lead{};       // over the best rival, in points
  std::optional<double> rating{};     // by rules of thumb, in points; only differences count
  // How much a search likes it, if that says more than `probability`. Only ratios count.
  std::optional<double> preference{};
};

// `behind` is the move's merit less that of the move that the search has chosen, as a share of the
// win. The chosen one is always liked best.
inline double preference_of(bool is_chosen, float behind) {
  constexpr float kTellingGap = 0.015F;
  constexpr float kLeastGap = 0.001F;
  constexpr float kLeastPreference = 1e-3F;  // less is not worth storing
  const float preference = is_chosen ? 1 : exponential(std::min(behind, -kLeastGap) / kTellingGap);
  return preference < kLeastPreference ? 0 : preference;
}

// An opinion of each legal action, best first.
using Advice = std::vector<Opinion>;

// The share of the win after one of several moves, with the variance of its estimated distance from
// the first move's.
struct Measure {
  double win_share = 0;
  double variance = 0;
};
using Measures = std::vector<Measure>;

// For moves that are all tried in the same worlds, so that luck cancels in their distances.
class PairedShares {
 public:
  explicit PairedShares(std::size_t moves) : shares_(moves), distances_(moves) {}

  // In each world, the moves come in their order.
  void add(std::size_t move, double share) {
    if (move == 0) first_ = share;
    shares_[move].add(share);
    distances_[move].add(first_ - share);
  }

  Measures measures() const {
    Measures measures;
    for (std::size_t move = 0; move < shares_.size(); ++move) {
      measures.push_back({shares_[move].mean, distances_[move].variance_of_mean()});
    }
    return measures;
  }

 private:
  std::vector<Average> shares_;
  std::vector<Average> distances_;
  double first_ = 0;
};

// Empty unless the advice has a win share for each of the moves.
inline Measures measures_in(const Advice& advice, Actions moves) {
  Measures measures;
  double of_first = 0;
  for (const Action move : moves) {
    const auto found = std::ranges::find(advice, move, &Opinion::action);
    const std::optional<Figure> figure = found == advice.end() ? std::nullopt : found->win_share;
    if (!figure) return {};
    const double variance = figure->average.variance_of_mean();
    if (measures.empty()) of_first = variance;
    measures.push_back({figure->average.mean, measures.empty() ? 0 : of_first + variance});
  }
  return measures;
}

// Puts the opinions in order of `merits`, which has an entry for each. Equals keep their order.
template <class Merit>
Advice best_first(const Advice& advice, const std::vector<Merit>& merits) {
  std::vector<int> order(advice.size());
  for (int index = 0; int& place : order) place = index++;
  std::ranges::sort(order, [&](int one, int other) {
    return merits[one] != merits[other] ? merits[other] < merits[one] : one < other;
  });
  Advice sorted;
  for (const int index : order) sorted.push_back(advice[index]);
  return sorted;
}

inline Advice by_rating(Advice advice, const std::vector<float>& ratings) {
  for (int index = 0; Opinion& opinion : advice) opinion.rating = ratings[index++];
  return best_first(advice, ratings);
}

// For a bot that plays any of the actions of the highest merit.
template <class Merit>
Advice any_of_the_best(Actions actions, const std::vector<Merit>& merits) {
  const Merit best = std::ranges::max(merits);
  const auto ties = static_cast<double>(std::ranges::count(merits, best));
  Advice advice;
  for (int index = 0; const Action action : actions) {
    advice.push_back({action, merits[index++] == best ? 1 / ties : 0});
  }
  return advice;
}

// Adds the actions that the bot has not considered, at the end.
inline void add_the_rest(Advice& advice, Actions legal) {
  std::bitset<kMaxActions> is_listed;
  for (const Opinion& opinion : advice) is_listed[opinion.action] = true;
  for (const Action action : legal) {
    if (!is_listed[action]) advice.push_back({action});
  }
}

// For a bot that has no choice, and so does not think. `opinions` may be null.
inline Action forced(Action move, Advice* opinions) {
  if (opinions != nullptr) opinions->push_back({move, 1});
  return move;
}

// By the probabilities, of which the first is not 0. A rest that rounding leaves goes to that one.
inline Action draw_from(const Advice& advice, Rng& rng) {
  double rest = rng.random();
  for (const Opinion& opinion : advice) {
    rest -= opinion.probability;
    if (rest < 0) return opinion.action;
  }
  return advice.front().action;
}

// For a bot that has one move, and nothing to say of the others.
inline Advice just(Action move, Actions legal) {
  Advice advice{{move, 1}};
  add_the_rest(advice, legal);
  return advice;
}

}  // namespace playout
