#include "guided/line.hpp"

#include <algorithm>

#include "core/interrupt.hpp"

namespace playout::guided {
namespace {

constexpr int kIterations = 48;          // of the solver of a joint move
constexpr unsigned kLongestLine = 4096;  // steps, since a guide may never end the game
// Of the best weight. A prior may be sure and wrong, and then only a try can tell.
constexpr float kLeastAtNodes = 0.02F;

}  // namespace

Task LinePlayer::play(Line& line, const LineSettings& settings, const Deadline& deadline) {
  if (deadline.has_passed()) co_return;
  const Guides& guides = judge_.guides();
  expecting_ = 0;
  if (line.wants_edges) co_await find_edges(line, settings);
  if (!settings.by_value && !guides.rollout && !guides.prior && line.before == nullptr) {
    SharedStream stream{line.luck.rest(), line.rng};
    game_.play_sensibly(line.state, line.horizon, stream);
    line.luck.go_on_from(stream.chance);
  } else {
    for (unsigned steps = 1; steps <= kLongestLine && game_.to_act(line.state) != 0 &&
                             !line.horizon.is_reached(game_, line.state);
         ++steps) {
      expecting_ = 0;
      const bool by_value = settings.by_value && (game_.to_act(line.state) & settings.asked) == 0 &&
                            !judge_.goes_by_policy(line.state);
      if (by_value) co_await move_by_value(line, settings.effort);
      if (!by_value || line.last.empty()) co_await move_by_guide(line, settings.asked);
      if (deadline.has_passed()) co_return;
      if (steps % 64 == 0) checkpoint();
    }
  }
  add_worths(line);
  co_await tally_.settled();
}

Task LinePlayer::find_edges(Line& line, const LineSettings& settings) {
  const int seat = lowest(game_.to_act(line.state));
  arena_.clear();
  const Menu menu = judge_.weigh(line.state, seat, arena_);
  co_await judge_.answers();
  line.edges.clear();
  if (!settings.by_value) {
    judge_.shortlist(menu, settings.at_nodes.width, 0, shortlist_);
    const float least = judge_.order() == Judge::Order::kByPrior ? kLeastAtNodes : 0;
    for (const auto [weight, action] : shortlist_)
      line.edges.push_back({action, std::max(weight, least)});
    co_return;
  }
  co_await lone_.judge(line.state, seat, menu, settings.at_nodes, line.rng);
  for (const Candidate& one : lone_.candidates()) {
    line.edges.push_back({one.action(), one.weight, judge_.merit(one.worth), 1});
  }
  line.make(game_, lone_.candidates().front().plan);
}

// Where seats move at once, and their table does not fit, it leaves `line.last` empty.
Task LinePlayer::move_by_value(Line& line, Effort effort) {
  const Seats seats = game_.to_act(line.state);
  const int seat = lowest(seats);
  if (count_of(seats) == 1) {
    arena_.clear();
    const Menu menu = judge_.weigh(line.state, seat, arena_);
    co_await judge_.answers();
    co_await lone_.judge(line.state, seat, menu, effort, line.rng);
    const Candidate& best = lone_.candidates().front();
    if (lone_.candidates().size() > 1) expecting_ = seats;
    expected_[seat] = best.worth;
    line.make(game_, best.plan);
    co_return;
  }
  line.last.clear();
  if (joint_.cells_if_it_fits(line.state, seat, effort, line.rng) == 0) co_return;
  co_await joint_.judge(line.state, seat, {}, effort, line.rng);
  joint_.solve(kIterations);
  Moves moves;
  for (const int one : Members(seats)) {
    moves.add(one, joint_.draw(one, line.rng));
    expected_[one] = joint_.expected(one);
  }
  expecting_ = seats;
  line.make(game_, moves);
}

// All seats choose before any of them moves.
Task LinePlayer::move_by_guide(Line& line, Seats asked) {
  const Guides& guides = judge_.guides();
  const Seats seats = game_.to_act(line.state);
  if (guides.rollout && asked == 0) asked = seats;
  arena_.clear();
  const std::span<Action> actions = arena_.take_many<Action>(kMaxSeats);
  const std::span<Menu> menus = arena_.take_many<Menu>(kMaxSeats);
  for (const int seat : Members(seats)) {
    if (has(asked, seat)) {
      judge_.choose(line.state, seat, {line.rng.new_key(), kJudgeOrigin}, actions[seat]);
    } else if (guides.prior) {
      menus[seat] = judge_.weigh(line.state, seat, arena_);
    } else {
      actions[seat] = game_.sensible_action(line.state, seat, line.rng);
    }
  }
  co_await judge_.answers();
  Moves moves;
  for (const int seat : Members(seats)) {
    const bool is_by_prior = !has(asked, seat) && guides.prior;
    if (is_by_prior && judge_.responds()) {
      actions[seat] = Judge::likeliest_action(menus[seat]);
    } else if (is_by_prior) {
      // A seat that moves alone has no need to surprise, so it keeps closer to its best move.
      for (float& weight : menus[seat].weights) weight *= count_of(seats) == 1 ? weight : 1;
      actions[seat] = menus[seat].actions[draw(menus[seat].weights, line.rng)];
    }
    moves.add(seat, actions[seat]);
  }
  line.make(game_, moves);
}

void LinePlayer::add_worths(Line& line) {
  const bool is_over = game_.to_act(line.state) == 0;
  const void* judged = line.state;
  if (!is_over && line.before != nullptr && (line.seats & ~expecting_) != 0) {
    line.last.make_before_luck(game_, line.before);
    judged = line.before;
  }
  for (const int seat : Members(line.seats)) {
    Worth& worth = line.worths[seat] = {};
    if (has(expecting_, seat)) {
      worth = expected_[seat];
    } else if (is_over || !judge_.has_value()) {
      worth = judge_.final_worth(line.state, seat);
    } else {
      tally_.add(judged, seat, 1, worth);
    }
  }
}

}  // namespace playout::guided
