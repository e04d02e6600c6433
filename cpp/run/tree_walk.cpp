#include "run/tree_walk.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/error.hpp"

namespace playout {

TreeWalk::TreeWalk(EnginePtr engine) : position_(std::move(engine)) { make(nullptr, {}); }

TreeWalk::TreeWalk(Position position, int mover, Past past)
    : position_(std::move(position)), is_dealt_(true), past_(std::move(past)) {
  for (const auto& decision : past_) {
    if (&decision->seen.engine() != &engine()) throw InputError("a view is of another game");
    require_legal(engine(), decision->seen.legal(), decision->seen.seat(), decision->action);
  }
  find_player(mover);
}

std::vector<Action> TreeWalk::legal() const {
  if (seen_) return seen_->legal();
  std::vector<Action> outcomes(outcomes_);
  std::iota(outcomes.begin(), outcomes.end(), 0);
  return outcomes;
}

void TreeWalk::apply(Action action) {
  if (player_ == kNobody) throw InputError("the game is over");
  if (!seen_) {
    if (action < 0 || action >= outcomes_) {
      throw InputError("the chance outcome " + std::to_string(action) + " must be from 0 to " +
                       std::to_string(outcomes_ - 1));
    }
    std::vector<int> drawn = drawn_;
    drawn.push_back(action);
    return make(is_dealt_ ? past_.back().get() : nullptr, std::move(drawn));
  }
  require_legal(engine(), seen_->legal(), player_, action);
  auto decision = std::make_shared<const Decision>(Decision{*seen_, action});
  make(decision.get(), {});
  past_.push_back(std::move(decision));
}

void TreeWalk::resume(std::vector<int> drawn) {
  if (!is_dealt_) return make(nullptr, std::move(drawn));
  if (past_.empty() || !contains(position_.legal(past_.back()->seen.seat()), past_.back()->action))
    throw InputError("there is no move to go on with");
  make(past_.back().get(), std::move(drawn));
}

// Without a decision, it deals.
void TreeWalk::make(const Decision* decision, std::vector<int> drawn) {
  Tape tape({}, std::move(drawn));
  Storage next = position_.state_;
  if (decision == nullptr) {
    engine().start(next.at(), tape);
  } else {
    engine().apply(next.at(), decision->seen.seat(), decision->action, tape);
  }
  if (const auto& draw = tape.first_unscripted()) {
    if (draw->count > kMostOutcomes) {
      throw InputError("a chance node may have " + std::to_string(kMostOutcomes) +
                       " outcomes, but the rules draw one of " + std::to_string(draw->count));
    }
    drawn_.assign(tape.used().begin(), tape.used().begin() + draw->place);
    outcomes_ = draw->count;
    player_ = kChance;
    seen_.reset();
    return;
  }
  std::swap(position_.state_, next);
  try {
    find_player(kNobody);
  } catch (...) {  // a user's rules may fail to list the next moves
    std::swap(position_.state_, next);
    throw;
  }
  is_dealt_ = true;
  outcomes_ = 0;
  drawn_.clear();
}

void TreeWalk::find_player(int mover) {
  const Seats seats = engine().to_act(position_.state());
  if (seats == 0) {
    player_ = kNobody;
    seen_.reset();
    return;
  }
  const int seat = mover >= 0 && mover < kMaxSeats && has(seats, mover) ? mover : lowest(seats);
  seen_ = Observation(position_.shared_engine(), position_.state(), seat);
  player_ = seat;
}

std::optional<Observation> TreeWalk::seen_by(int seat) const {
  position_.require_seat(seat);
  if (seat == player_) return seen_;
  if (!is_dealt_) return std::nullopt;
  return Observation(position_.shared_engine(), position_.state(), seat);
}

std::string TreeWalk::information_of(int seat) const {
  const std::optional<Observation> now = seen_by(seat);
  std::string text = "seat " + std::to_string(seat) + "\n";
  const Observation* last = nullptr;
  for (const auto& decision : past_) {
    if (decision->seen.seat() != seat) continue;
    if (decision->text.empty()) {
      decision->text = decision->seen.changes_since(last) + " > " +
                       engine().action_name(decision->action) + "\n";
    }
    text += decision->text;
    last = &decision->seen;
  }
  return now ? text + now->changes_since(last) : text;
}

TreeWalk TreeWalk::resampled(int seat, Rng& rng) const {
  if (player_ == kChance) throw InputError("a chance node cannot be resampled");
  Past own;
  std::ranges::copy_if(past_, std::back_inserter(own),
                       [&](const auto& decision) { return decision->seen.seat() == seat; });
  // NOLINTNEXTLINE(*-unchecked-optional-access): the deal is over
  return {seen_by(seat)->sample(rng), player_, std::move(own)};
}

}  // namespace playout
