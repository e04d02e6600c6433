#include "guided/lone_move.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstring>
#include <tuple>
#include <utility>

#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/logistic.hpp"

namespace playout::guided {
namespace {

// Each further decision of a turn has a shorter list, and the more so after an unlikely move.
constexpr float kNarrowingByPrior = 4;
constexpr float kNarrowingByRatings = 8;
constexpr float kMixing = 0.02F;  // less merit than the best makes a move e times less likely

std::size_t padded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }

}  // namespace

float mixed_weight(float prior, float behind) { return prior * exponential(behind / kMixing); }

Task LoneMove::judge(const void* state, int seat, Menu menu, Effort effort, Rng& rng) {
  judge_.shortlist(menu, effort.width, effort.least, shortlist_);
  add_extras(menu, effort.extras, rng);
  candidates_.clear();
  if (!judge_.has_value() || (shortlist_.size() == 1 && !effort.needs_worth)) {
    for (const auto [weight, action] : shortlist_) candidates_.push_back({{seat, action}, weight});
    co_return;
  }

  seat_ = seat;
  rivals_ = game_.to_act(state) & ~bit(seat);
  guesses_secrets_ = game_.traits().has_secrets && !effort.in_hindsight;
  arena_.clear();
  plans_.clear();
  Branch root{.candidate = {}, .width = effort.width, .least = effort.least};
  if (game_.traits().stops_before_luck && rivals_ == 0) {
    root.state = copy_in(arena_, game_, state);
    root.turn = Horizon(game_, state, 1);
  }
  for (const Rated move : shortlist_) go_on(root, move);
  while (!next_open_.empty()) {
    co_await judge_.answers();
    std::swap(open_, next_open_);
    next_open_.clear();
    for (const Branch& branch : open_) branch_out(branch, rng);
  }

  if (root.state != nullptr && judge_.has_model()) {
    for (Branch& plan : plans_) tally_.add(plan.state, seat, 1, plan.candidate.worth);
  } else {
    if (judge_.order() == Judge::Order::kNone && std::cmp_greater(plans_.size(), effort.width)) {
      co_await average_over_worlds(state, 1, rng);  // a glance, in place of a prior
      keep_best(effort.width);
    }
    co_await average_over_worlds(state, effort.worlds, rng);
  }
  keep_best(plans_.size());
  for (const Branch& plan : plans_) {
    const Action action = plan.candidate.action();
    if (std::ranges::find(candidates_, action, &Candidate::action) != candidates_.end()) continue;
    candidates_.push_back(plan.candidate);
  }
}

// The likelier a move, the sooner it is drawn, but each has a fair chance.
void LoneMove::add_extras(const Menu& menu, int count, Rng& rng) {
  if (count == 0 || shortlist_.size() == menu.actions.size()) return;
  assert(judge_.order() == Judge::Order::kByPrior);
  std::vector<float> chances;
  chances.reserve(menu.weights.size());
  for (const float weight : menu.weights) chances.push_back(std::sqrt(weight) + 1e-3F);
  for (const Rated one : shortlist_) {
    chances[std::ranges::lower_bound(menu.actions, one.action) - menu.actions.begin()] = 0;
  }
  for (; count > 0 && shortlist_.size() < menu.actions.size(); --count) {
    const int index = draw(chances, rng);
    chances[index] = 0;
    shortlist_.push_back({menu.weights[index], menu.actions[index]});
  }
}

void LoneMove::branch_out(const Branch& from, Rng& rng) {
  if (from.menu.actions.empty()) {
    return go_on(from, {1, game_.sensible_action(from.state, seat_, rng)});
  }
  judge_.shortlist(from.menu, from.width, from.least, shortlist_);
  for (const Rated move : shortlist_) go_on(from, move);
}

// Makes one more move. Then the plan is either complete, or open with a menu.
void LoneMove::go_on(const Branch& from, Rated move) {
  Branch branch = from;
  if (branch.candidate.plan.empty()) branch.candidate.weight = move.rating;
  branch.candidate.plan.add(seat_, move.action);
  if (from.state == nullptr) return complete(branch);
  branch.state = copy_in(arena_, game_, from.state);
  game_.apply_before_luck(branch.state, seat_, move.action);
  if (game_.to_act(branch.state) == 0 || branch.turn.is_reached(game_, branch.state)) {
    return complete(branch);
  }
  const Judge::Order order = judge_.order();
  const float part = order == Judge::Order::kByPrior ? std::min(move.rating, 1 / kNarrowingByPrior)
                                                     : 1 / kNarrowingByRatings;
  branch.width = std::max(1, static_cast<int>(static_cast<float>(from.width) * part));
  branch.least = std::max(from.least / part, 1 / static_cast<float>(branch.width));
  const bool has_menu =
      order == Judge::Order::kByPrior || (order == Judge::Order::kByRatings && branch.width > 1);
  branch.menu = has_menu ? judge_.weigh(branch.state, seat_, arena_) : Menu();
  next_open_.push_back(branch);
}

void LoneMove::complete(Branch plan) {
  plan.number = static_cast<int>(plans_.size());
  plans_.push_back(plan);
}

// All plans meet the same worlds.
Task LoneMove::average_over_worlds(const void* state, int worlds, Rng& rng) {
  guess_worlds(state, worlds, rng);
  if (rivals_ != 0) {
    Task moving = judge_.asks_rivals() ? ask_rivals(rng) : move_rivals(rng);
    co_await moving;
  }
  for (std::size_t index = 0; index < plans_.size(); ++index) {
    plans_[index].candidate.worth = {};
    add_outcomes(plans_[index]);
    if (tally_.is_full()) co_await tally_.settled();
    if (index % 64 == 63) checkpoint();
  }
  co_await tally_.settled();
}

void LoneMove::guess_worlds(const void* state, int worlds, Rng& rng) {
  const AnyGame::Traits& traits = game_.traits();
  view_ = std::memset(arena_.take(traits.view_size), 0, padded(traits.view_size));
  if (guesses_secrets_) game_.observe(state, seat_, view_);
  guesses_ = arena_.take_many<World>(worlds);
  outcomes_ = arena_.take_many<World>(worlds);
  void* const known = copy_in(arena_, game_, state);
  for (int world = 0; world < worlds; ++world) {
    void* guess = guesses_secrets_ || rivals_ != 0 ? copy_in(arena_, game_, state) : known;
    guesses_[world] = {guess, rng.new_key()};
    if (guesses_secrets_) game_.sample(view_, rng, guess);
    outcomes_[world] = {arena_.take(traits.state_size), 0};
  }
}

// Each rival's moves are spread over the worlds as evenly as its weights allow.
Task LoneMove::move_rivals(Rng& rng) {
  const bool are_alike = !guesses_secrets_;
  const int worlds = static_cast<int>(guesses_.size());
  const std::span<Menu> menus = arena_.take_many<Menu>(worlds);
  const std::span<int> places = arena_.take_many<int>(worlds);
  for (const int rival : Members(rivals_)) {
    for (int world = 0; world < worlds; ++world) {
      const void* state = guesses_[world].state;
      menus[world] = !is_asked(rival, state)  ? Menu()
                     : are_alike && world > 0 ? menus[0]
                                              : judge_.weigh(state, rival, arena_);
      places[world] = world;
      std::swap(places[world], places[rng.below(world + 1)]);
    }
    co_await judge_.answers();
    for (int world = 0; world < worlds; ++world) {
      if (menus[world].actions.empty()) continue;
      const auto place = static_cast<float>((places[world] + rng.random()) / worlds);
      Chance chance{rng.new_key()};
      game_.apply(guesses_[world].state, rival, judge_.likely_action(menus[world], place), chance);
    }
  }
}

Task LoneMove::ask_rivals(Rng& rng) {
  const std::span<Action> moves = arena_.take_many<Action>(guesses_.size());
  for (const int rival : Members(rivals_)) {
    std::ranges::fill(moves, kNoAction);
    for (std::size_t world = 0; world < moves.size(); ++world) {
      if (!is_asked(rival, guesses_[world].state)) continue;
      judge_.choose(guesses_[world].state, rival, {rng.new_key(), kJudgeOrigin}, moves[world]);
    }
    co_await judge_.answers();
    for (std::size_t world = 0; world < moves.size(); ++world) {
      Chance chance{rng.new_key()};
      if (moves[world] != kNoAction)
        game_.apply(guesses_[world].state, rival, moves[world], chance);
    }
  }
}

bool LoneMove::is_asked(int rival, const void* state) const {
  return has(game_.to_act(state), rival) && has(game_.to_act(state), seat_);
}

// Worlds in which a plan leads to the same view need only one value.
void LoneMove::add_outcomes(Branch& plan) {
  const int worlds = static_cast<int>(guesses_.size());
  const bool are_alike = !guesses_secrets_ && rivals_ == 0;
  std::size_t found = 0;
  for (int world = 0; const World& guess : guesses_) {
    World& outcome = outcomes_[found];
    EvenLuck luck({guess.key}, world++, worlds);
    game_.copy(guess.state, outcome.state);
    const Moves& moves = plan.candidate.plan;
    if (judge_.judges_before_luck()) {
      moves.make_before_luck(game_, outcome.state);
    } else if (rivals_ == 0 || Moves::is_open(game_, outcome.state, moves[0])) {
      moves.make(game_, outcome.state, luck);
    }
    if (worlds == 1 || (are_alike && !luck.has_drawn())) {
      return tally_.add(outcome.state, seat_, 1, plan.candidate.worth);
    }
    outcome.key = guess.key;  // the end of a game may hang on what the view does not show
    if (game_.to_act(outcome.state) != 0) {
      game_.observe(outcome.state, seat_, view_);
      outcome.key = hash_of(view_, padded(game_.traits().view_size));
    }
    outcome.count = 0;
    found += std::ranges::find(outcomes_, outcome.key, &World::key)->count++ == 0;
  }
  for (const World& outcome : outcomes_.first(found)) {
    const float part = static_cast<float>(outcome.count) / static_cast<float>(worlds);
    tally_.add(outcome.state, seat_, part, plan.candidate.worth);
  }
}

void LoneMove::keep_best(std::size_t most) {
  for (Branch& plan : plans_) {
    Candidate& one = plan.candidate;
    const bool is_won = judge_.is_won(one.worth) && rivals_ == 0;  // which outranks every hope
    one.merit = judge_.merit(one.worth) + static_cast<float>(is_won);
  }
  std::ranges::sort(plans_, {}, [](const Branch& plan) {
    return std::tuple(-plan.candidate.merit, -plan.candidate.worth.lead, plan.number);
  });
  plans_.resize(most);
}

}  // namespace playout::guided
