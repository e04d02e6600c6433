// What the guides say, in the search's own terms, and with stand-ins for those that are missing.
#pragma once

#include <algorithm>
#include <array>
#include <coroutine>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "guided/arena.hpp"
#include "guided/guides.hpp"
#include "guided/task.hpp"
#include "search/any_game.hpp"
#include "search/favourites.hpp"

namespace playout::guided {

using BySeat = std::array<Worth, kMaxSeats>;

// The legal actions at one decision, each with a weight or a rating.
struct Menu {
  Actions actions;
  std::span<float> weights;
};

// For one thread. The game must outlive it.
class Judge {
 public:
  enum class Order { kByPrior, kByRatings, kNone };  // of the actions on a menu

  Judge(const AnyGame& game, Guides guides);

  const AnyGame& game() const { return game_; }
  const Guides& guides() const { return guides_; }
  Order order() const { return order_; }
  bool has_value() const { return guides_.value != nullptr; }
  bool has_model() const { return has_value() && guides_.value->is_model; }
  bool judges_before_luck() const { return has_model() && game_.traits().stops_before_luck; }
  bool responds() const { return aim_.responds; }
  // For a model that responds, the rollout guide makes the rivals' moves, and none of its own.
  bool asks_rivals() const { return responds() && guides_.rollout; }
  // Such a model's policy alone knows what its rivals tend to do at the same time, or to hold.
  bool goes_by_policy(const void* state) const;
  // The work so far: one for each position that a guide was asked about, or that was finished.
  std::int64_t positions() const { return positions_; }

  // What a bot plays for. Points count a little, so that it plays on well when all seems settled.
  float merit(Worth worth) const {
    return (aim_.for_points ? 0 : worth.share) + (point_worth_ * worth.lead);
  }
  bool is_won(Worth worth) const { return worth.share == 1 && !aim_.for_points; }
  float point_worth() const { return point_worth_; }
  // A constant in a function's values must not matter, so this finds it before they are used.
  Task find_offset(const void* state);
  double offset() const { return offset_; }

  // Each of these may have left a question, so `co_await answers()` before anything is read.
  void estimate(const void* state, int seat, ValueGuide::Answer& answer);
  Menu weigh(const void* state, int seat, Actions legal, Arena& arena);
  Menu weigh(const void* state, int seat, Arena& arena);
  void choose(const void* state, int seat, Rng rng, Action& move);

  struct Answers {
    Judge& judge;

    bool await_ready() const { return !judge.has_new_questions(); }
    void await_suspend(std::coroutine_handle<> asker) const { judge.waiting_.push_back(asker); }
    static void await_resume() {}
  };
  Answers answers() { return {*this}; }
  // Once all questions have their answers: lets those who asked go on, as far as `whole` needs.
  void resume(const Task& whole);

  Worth worth(const ValueGuide::Answer& answer) const;
  Worth final_worth(const void* state, int seat);

  // Up to `width` of the actions, best first, or with no order all. Each is rated by its weight, of
  // which the highest is 1. It leaves out what a prior weighs at less than `least`.
  void shortlist(const Menu& menu, int width, float least, std::vector<Rated>& kept) const;

  // Those that a prior neither rules out nor weighs at less than `least`.
  Actions allowed(const Menu& menu, float least, Arena& arena) const;
  static Action likeliest_action(const Menu& menu) {
    return menu.actions[std::ranges::max_element(menu.weights) - menu.weights.begin()];
  }
  // By the prior, or else any with equal chances. `place` is random, from 0 to 1.
  Action likely_action(const Menu& menu, float place) const;

 private:
  bool has_new_questions();
  void shortlist_by_ratings(const Menu& menu, int width, std::vector<Rated>& kept) const;

  const AnyGame& game_;
  Guides guides_;
  Order order_;
  float point_worth_;
  Aim aim_;
  double offset_ = 0;
  std::int64_t positions_ = 0;
  std::size_t awaited_ = 0;  // the questions that somebody waits for
  std::vector<std::coroutine_handle<>> waiting_;
};

// Adds up the worths of many states, whether the value function answers at once or later.
class Tally {
 public:
  explicit Tally(Judge& judge) : judge_(judge) {}

  // `sum` is complete after `co_await settled()`, and must stay where it is. The state need not.
  void add(const void* state, int seat, float weight, Worth& sum);
  // It should be settled before more is added, so as to hold little memory.
  bool is_full() const { return pending_.size() * judge_.game().traits().state_size >= kMostBytes; }

  struct Settled : Judge::Answers {
    Tally& tally;

    void await_resume() const { tally.add_answers(); }
  };
  Settled settled() { return {judge_.answers(), *this}; }

  static constexpr std::size_t kMostBytes = 256 << 10;

 private:
  struct Pending {
    ValueGuide::Answer answer;
    std::optional<Worth> final_worth;  // waits its turn, since the order of a sum affects it
    float weight;
    Worth* sum;
  };

  void add(const Pending& one) const;
  void add_answers();

  Judge& judge_;
  Arena arena_;
  std::vector<Pending*> pending_;
};

Worth final_worth(const AnyGame& game, const void* state, int seat);

inline void* copy_in(Arena& arena, const AnyGame& game, const void* state) {
  void* copy = arena.take(game.traits().state_size);
  game.copy(state, copy);
  return copy;
}

// An index, with chances in proportion to the weights. `place` is random, from 0 to 1.
int draw(std::span<const float> weights, float place);

// It takes one draw, so that the lines of a sweep stay in step.
inline int draw(std::span<const float> weights, Rng& rng) {
  return draw(weights, static_cast<float>(rng.bits() >> 8) * 0x1p-24F);
}

}  // namespace playout::guided
