// One turn of look-ahead: each action is judged when the seat's turn is over, in the same worlds
// and under the same luck.
#pragma once

#include <algorithm>
#include <cassert>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "core/advice.hpp"
#include "core/clock.hpp"
#include "search/deliberation.hpp"
#include "search/favourites.hpp"

namespace playout {

struct LookaheadSettings {
  int worlds = 1;
  int width = kMaxActions;
  int leaves_at_once = 1;  // it has no bearing on the result
};

// All that it is given must outlive it.
template <Game G>
class Lookahead {
 public:
  // Rivals who move at once with the seat make all their joint moves, or this many at random.
  static constexpr int kMostReplies = 256;

  Lookahead(const G& game, const Heuristic<G>& heuristic, const typename G::View& view,
            Actions legal, LookaheadSettings settings, Rng& rng)
      : game_(game),
        view_(view),
        legal_(legal),
        rng_(rng),
        worlds_left_(settings.worlds - 1),
        world_(World<G>::draw(game, view, rng)),
        horizon_(game, world_.state, 1),
        candidates_(shortlist(heuristic, settings.width)),
        merits_(candidates_.size()) {
    assert(!legal.empty() && settings.worlds >= 1 && settings.leaves_at_once >= 1);
    begin_world();
    const auto all = std::ssize(candidates_) * replies_ * settings.worlds;
    most_leaves_ = std::min<std::int64_t>(settings.leaves_at_once, all);
    leaves_.resize(most_leaves_);
  }
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;

  // Leaves that wait for one call of a function cannot be cut short, so a clock limits their
  // number.
  void fit_next_selection() {
    if (!deadline_.is_set()) return;
    const std::int64_t done = (sweeps_ * std::ssize(candidates_)) + next_merit_;
    const std::int64_t wanted =
        std::min<std::int64_t>(most_leaves_, done == 0 ? std::ssize(candidates_) : 16 * done);
    const std::int64_t fits = done == 0 ? wanted : deadline_.first_of(2).affordable(done, wanted);
    leaves_.resize(std::max<std::int64_t>(1, fits));
  }

  std::span<Leaf<G>> select() {
    for (selected_ = 0; selected_ < leaves_.size(); ++selected_) {
      if (next_candidate_ == candidates_.size() && !next_sweep()) break;
      Leaf<G>& leaf = leaves_[selected_];
      leaf.world = replied_;
      leaf.world.apply(game_, view_.seat, candidates_[next_candidate_++]);
      leaf.horizon = horizon_;
      leaf.seats = bit(view_.seat);
    }
    return {leaves_.data(), selected_};
  }

  void back_up() {
    for (const Leaf<G>& leaf : std::span(leaves_.data(), selected_)) {
      merits_[next_merit_].add(leaf.estimates[view_.seat]);
      if (++next_merit_ < merits_.size()) continue;
      next_merit_ = 0;
      ++sweeps_;
    }
  }

  Action choice() {
    const Merit best = std::ranges::max(merits_);
    auto rank = rng_.below(std::ranges::count(merits_, best));
    std::size_t index = 0;
    while (merits_[index] != best || rank-- > 0) ++index;
    return candidates_[index];
  }

  Advice advice() const {
    Advice advice = any_of_the_best(candidates_, merits_);
    for (int index = 0; Opinion& opinion : advice) {
      const double lead = merits_[index++].leads / static_cast<double>(sweeps_);
      opinion.lead = {Figure::Basis::kJudged, {.samples = sweeps_, .mean = lead}};
    }
    advice = best_first(advice, merits_);
    add_the_rest(advice, legal_);
    return advice;
  }

  std::size_t bytes() const { return most_leaves_ * sizeof(Leaf<G>); }

 private:
  // Wins outrank every estimate, and losses rank below all. A shared win is neither.
  struct Merit {
    std::int64_t wins_less_losses = 0;
    double leads = 0;

    void add(const Estimate& estimate) {
      leads += estimate.lead;
      if (estimate.is_final)
        wins_less_losses += (estimate.share == kWholeWin) - (estimate.share == 0);
    }
    auto operator<=>(const Merit&) const = default;
  };

  std::vector<Action> shortlist(const Heuristic<G>& heuristic, int width) const {
    if (std::ssize(legal_) <= width) return {legal_.begin(), legal_.end()};
    std::vector<Action> actions;
    for (const Rated& one : favourites(heuristic, world_, view_.seat, legal_, width)) {
      actions.push_back(one.action);
    }
    std::ranges::sort(actions);
    return actions;
  }

  Seats rivals_to_act() const { return game_.to_act(world_.state) & ~bit(view_.seat); }

  void begin_world() {
    replies_ = 1;
    for (const int rival : Members(rivals_to_act())) {
      ActionList moves;
      game_.legal(world_.state, rival, moves);
      replies_ = std::min(replies_ * moves.size(), kMostReplies + 1);
    }
    draws_replies_ = replies_ > kMostReplies;
    replies_ -= draws_replies_;
    next_reply_ = 0;
    begin_sweep();
  }

  // A sweep tries every candidate against one joint move of the rivals, whose number has a digit
  // for each of them.
  void begin_sweep() {
    replied_ = world_;
    int digits = next_reply_++;
    for (const int rival : Members(rivals_to_act())) {
      ActionList moves;
      game_.legal(world_.state, rival, moves);
      const int index =
          draws_replies_ ? world_.stream.moves.below(moves.size()) : digits % moves.size();
      digits /= moves.size();
      replied_.apply(game_, rival, moves[index]);
    }
    next_candidate_ = 0;
  }

  [[gnu::noinline]] bool next_sweep() {
    if ((next_reply_ == replies_ && worlds_left_ == 0) || deadline_.has_passed()) return false;
    if (next_reply_ < replies_) {
      begin_sweep();
      return true;
    }
    --worlds_left_;
    world_ = World<G>::draw(game_, view_, rng_);
    begin_world();
    return true;
  }

  const G& game_;
  const typename G::View& view_;
  Actions legal_;
  Rng& rng_;
  Deadline deadline_ = Deadline::of_move();
  int worlds_left_;
  World<G> world_;
  Horizon horizon_;
  std::vector<Action> candidates_;
  std::vector<Merit> merits_;  // summed over the sweeps
  World<G> replied_;           // the world once the rivals have moved
  int replies_ = 1;
  bool draws_replies_ = false;
  int next_reply_ = 0;
  std::size_t next_candidate_ = 0;
  std::size_t next_merit_ = 0;
  std::int64_t sweeps_ = 0;
  std::int64_t most_leaves_ = 0;
  std::vector<Leaf<G>> leaves_;
  std::size_t selected_ = 0;
};

// A Lookahead whose value function lives outside the engine.
template <Game G>
class DeferredLookahead final : public Deliberation {
 public:
  DeferredLookahead(const G& game, const Heuristic<G>& heuristic, const typename G::View& view,
                    Actions legal, LookaheadSettings settings, Rng& rng)
      : lookahead_(game, heuristic, view, legal, settings, rng), evaluator_{game, heuristic, {}} {}

  const Questions& think() override {
    Questions& questions = evaluator_.judge.questions;
    questions.clear();
    while (questions.values.empty()) {  // as they are if all the leaves were finished games
      lookahead_.back_up();
      lookahead_.fit_next_selection();
      const auto leaves = lookahead_.select();
      if (leaves.empty()) break;
      checkpoint();
      evaluator_.evaluate(leaves);
    }
    return questions;
  }

  Action choice() override { return lookahead_.choice(); }
  Advice advice() override { return lookahead_.advice(); }
  std::size_t bytes() const override { return lookahead_.bytes(); }

 private:
  Lookahead<G> lookahead_;
  HorizonEvaluator<G, DeferredJudge> evaluator_;
};

}  // namespace playout
