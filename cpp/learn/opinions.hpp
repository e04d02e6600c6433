// A network's judgement of the moves, as advice.
#pragma once

#include <utility>
#include <vector>

#include "core/advice.hpp"
#include "learn/joint_move.hpp"
#include "learn/lone_move.hpp"

namespace playout {

inline Opinion opinion_of(Action action, double probability, Worth worth) {
  const auto judged = [](float mean) { return Figure{Figure::Basis::kJudged, {.mean = mean}}; };
  return {action, probability, judged(std::clamp(worth.share, 0.0F, 1.0F)), judged(worth.lead)};
}

// It plays the first.
inline Advice opinions_of(const Candidates& judged) {
  Advice advice;
  for (const Candidate& one : judged) {
    advice.push_back(opinion_of(one.action, advice.empty() ? 1 : 0, one.worth));
  }
  return advice;
}

template <Game G>
Advice opinions_of(JointMove<G>& solved, int seat) {
  Advice advice;
  std::vector<std::pair<float, float>> merits;
  double total = 0;  // in double precision, the probabilities are a little off
  for (const float probability : solved.mixture(seat)) total += probability;
  for (int choice = 0; const Action action : solved.actions(seat)) {
    const float probability = solved.mixture(seat)[choice];
    const Worth worth = solved.expected(seat, choice++);
    advice.push_back(opinion_of(action, probability / total, worth));
    merits.emplace_back(probability, worth.share);
  }
  return best_first(advice, merits);
}

}  // namespace playout
