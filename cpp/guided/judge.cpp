#include "guided/judge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "core/logistic.hpp"
#include "search/evaluator.hpp"

namespace playout::guided {
namespace {

constexpr float kEnds = 0.1F;  // of the range of shares, at each end, is kept for finished games
constexpr double kLargestLead = 1e9;  // a function may return any finite number
// Without a value, a lead says more about a move than the bare win does.
constexpr float kSpreadWorth = 0.5F;

void keep_best(std::vector<Rated>& rated, std::size_t first, std::size_t most) {
  const auto begin = rated.begin() + static_cast<std::ptrdiff_t>(first);
  const std::size_t kept = std::min(most, rated.size() - first);
  const auto end = begin + static_cast<std::ptrdiff_t>(kept);
  const auto better = [](Rated one, Rated other) { return is_better(one, other); };
  std::nth_element(begin, end, rated.end(), better);
  std::sort(begin, end, better);
  rated.resize(first + kept);
}

}  // namespace

bool to_weights(std::span<const double> given, std::span<float> weights) {
  const auto is_weight = [](double one) { return one >= 0 && std::isfinite(one); };
  if (!std::ranges::all_of(given, is_weight)) return false;
  const double highest = std::ranges::max(given);
  std::ranges::transform(given, weights.begin(), [&](double one) {
    constexpr double kLeast = 1e-30;  // so that no move is ruled out by rounding
    return one == 0 ? 0 : static_cast<float>(std::max(one / highest, kLeast));
  });
  return highest > 0;
}

Judge::Judge(const AnyGame& game, Guides guides)
    : game_(game),
      guides_(std::move(guides)),
      order_(guides_.prior               ? Order::kByPrior
             : game.traits().has_ratings ? Order::kByRatings
                                         : Order::kNone),
      point_worth_(has_value() ? guides_.value->point_worth : kSpreadWorth / guides_.spread),
      aim_(has_value() ? guides_.value->aim : Aim()) {}

bool Judge::goes_by_policy(const void* state) const {
  const AnyGame::Traits& traits = game_.traits();
  return responds() && guides_.prior &&
         (count_of(game_.to_act(state)) > 1 || (traits.has_secrets && !traits.stops_before_luck));
}

// The true leads of the best two seats cancel.
Task Judge::find_offset(const void* state) {
  if (!has_value() || has_model()) co_return;
  std::vector<ValueGuide::Answer> found(game_.players());
  for (int seat = 0; auto& answer : found) estimate(state, seat++, answer);
  co_await answers();
  std::ranges::sort(found, std::greater(), &ValueGuide::Answer::lead);
  if (found.size() > 1) offset_ = (found[0].lead / 2) + (found[1].lead / 2);
}

void Judge::estimate(const void* state, int seat, ValueGuide::Answer& answer) {
  ++positions_;
  guides_.value->estimate(state, seat, answer);
}

Menu Judge::weigh(const void* state, int seat, Actions legal, Arena& arena) {
  const Menu menu{arena.copy_of(legal), arena.take_many<float>(legal.size())};
  if (order_ == Order::kNone || legal.size() == 1) {
    std::ranges::fill(menu.weights, 1);
  } else if (order_ == Order::kByRatings) {
    game_.rate(state, seat, legal, menu.weights);
  } else {
    ++positions_;
    guides_.prior->weigh(state, seat, menu.actions, menu.weights);
  }
  return menu;
}

Menu Judge::weigh(const void* state, int seat, Arena& arena) {
  ActionList legal;
  game_.legal(state, seat, legal);
  return weigh(state, seat, legal, arena);
}

void Judge::choose(const void* state, int seat, Rng rng, Action& move) {
  ++positions_;
  guides_.rollout->choose(state, seat, rng, move);
}

bool Judge::has_new_questions() {
  if (!guides_.questions) return false;
  return std::exchange(awaited_, guides_.questions->size()) != guides_.questions->size();
}

void Judge::resume(const Task& whole) {
  guides_.questions->clear();
  awaited_ = 0;
  for (const auto asker : std::exchange(waiting_, {})) {
    if (!whole.is_done()) asker.resume();  // a failure ends it, and the other askers with it
  }
}

Worth Judge::worth(const ValueGuide::Answer& answer) const {
  if (has_model()) return {static_cast<float>(answer.lead), answer.share};
  const double lead = std::clamp(answer.lead - offset_, -kLargestLead, kLargestLead);
  const double squashed = lead / std::sqrt((lead * lead) + (guides_.spread * guides_.spread));
  return {static_cast<float>(lead), static_cast<float>(0.5 + ((0.5 - kEnds) * squashed))};
}

Worth Judge::final_worth(const void* state, int seat) {
  ++positions_;
  return guided::final_worth(game_, state, seat);
}

Worth final_worth(const AnyGame& game, const void* state, int seat) {
  const Outcome outcome = game.outcome(state);
  return {static_cast<float>(lead_of(outcome, seat, game.players())),
          static_cast<float>(outcome.share(seat)) / kWholeWin};
}

void Judge::shortlist(const Menu& menu, int width, float least, std::vector<Rated>& kept) const {
  kept.clear();
  if (order_ == Order::kByRatings) return shortlist_by_ratings(menu, width, kept);
  least = std::clamp(least, std::numeric_limits<float>::min(), 1.0F);
  for (std::size_t index = 0; const float weight : menu.weights) {
    if (weight >= least) kept.push_back({weight, menu.actions[index]});
    ++index;
  }
  if (order_ == Order::kByPrior) keep_best(kept, 0, width);
}

// No family takes more than half of the places, since the ratings may be wrong about a whole one.
void Judge::shortlist_by_ratings(const Menu& menu, int width, std::vector<Rated>& kept) const {
  const std::size_t count = menu.actions.size();
  const bool is_crowded = std::cmp_greater(count, width);
  for (std::size_t index = 0, first = 0; index < count; ++index) {
    kept.push_back({menu.weights[index], menu.actions[index]});
    if (!is_crowded || (index + 1 < count && game_.family(menu.actions[index + 1]) ==
                                                 game_.family(kept.back().action))) {
      continue;
    }
    keep_best(kept, first, (width + 1) / 2);
    first = kept.size();
  }
  keep_best(kept, 0, width);
  // A move that is rated a tenth of a large lead below the best is about a third as likely.
  const float best = kept.front().rating;
  for (Rated& one : kept) one.rating = exponential((one.rating - best) * 10 / guides_.spread);
}

Actions Judge::allowed(const Menu& menu, float least, Arena& arena) const {
  if (order_ != Order::kByPrior) return menu.actions;
  const std::span<Action> kept = arena.take_many<Action>(menu.actions.size());
  std::size_t count = 0;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    if (menu.weights[index] > 0 && menu.weights[index] >= std::min(least, 1.0F))
      kept[count++] = menu.actions[index];
  }
  return kept.first(count);
}

Action Judge::likely_action(const Menu& menu, float place) const {
  if (order_ == Order::kByPrior) return menu.actions[draw(menu.weights, place)];
  const auto index = static_cast<std::size_t>(place * static_cast<float>(menu.actions.size()));
  return menu.actions[std::min(index, menu.actions.size() - 1)];
}

void Tally::add(const void* state, int seat, float weight, Worth& sum) {
  const AnyGame& game = judge_.game();
  Pending at_once{{}, std::nullopt, weight, &sum};
  const bool waits = judge_.guides().value->is_outside;
  Pending* one = waits ? new (arena_.take(sizeof at_once)) Pending(at_once) : &at_once;
  if (game.to_act(state) == 0) {
    one->final_worth = judge_.final_worth(state, seat);
  } else {
    judge_.estimate(waits ? copy_in(arena_, game, state) : state, seat, one->answer);
  }
  waits ? pending_.push_back(one) : add(at_once);
}

void Tally::add(const Pending& one) const {
  *one.sum += (one.final_worth ? *one.final_worth : judge_.worth(one.answer)) * one.weight;
}

void Tally::add_answers() {
  for (const Pending* one : pending_) add(*one);
  pending_.clear();
  arena_.clear();
}

int draw(std::span<const float> weights, float place) {
  float rest = place * std::accumulate(weights.begin(), weights.end(), 0.0F);
  int drawn = 0;
  for (int index = 0; rest >= 0 && index < std::ssize(weights); ++index) {
    if (weights[index] > 0) drawn = index;
    rest -= weights[index];
  }
  return drawn;
}

}  // namespace playout::guided
