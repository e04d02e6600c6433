#include "guided/sweeps.hpp"

#include <algorithm>
#include <cmath>

#include "core/interrupt.hpp"

namespace playout::guided {
namespace {

constexpr std::size_t kDeepest = 64;  // a game may come back to the same position
constexpr float kVisitsToWiden = 64;
constexpr float kLeastSpread = 0.01F;

}  // namespace

Sweeps::Sweeps(Judge& judge, const void* view, const void* state, SweepSettings settings,
               const Deadline& deadline, Rng& rng)
    : judge_(judge),
      game_(judge.game()),
      view_(view),
      settings_(settings),
      deadline_(deadline),
      rng_(rng),
      horizon_(settings.turns > 0 ? Horizon(game_, state, settings.turns) : Horizon()),
      world_(game_.traits().state_size),
      first_draw_(rng.bits()),
      is_certain_(!game_.traits().has_secrets && count_of(game_.to_act(state)) == 1 &&
                  settings.lines.asked == 0) {
  game_.copy(state, world_.at());
}

Task Sweeps::play(std::span<const Moves> openings, int worlds, Seats seats,
                  std::span<const void* const> starts) {
  const std::size_t all = openings.size() * worlds;
  results_.resize(all);
  std::vector<Task> lines;
  lines.reserve(std::min<std::size_t>(settings_.leaves, all));
  for (std::size_t first = 0; first < all; first += settings_.leaves) {
    const std::size_t count = std::min<std::size_t>(settings_.leaves, all - first);
    if (trips_.size() < count) trips_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t opening = (first + index) % openings.size();
      if (opening == 0) next_world();
      set_out(trips_[index], starts.empty() ? world_.at() : starts[opening], openings[opening],
              seats);
    }
    // The tree is not touched while lines are in progress, so their pace has no bearing on it.
    lines.clear();
    for (std::size_t index = 0; index < count; ++index) {
      lines.push_back(follow(trips_[index].line));
      lines.back().is_done();
    }
    for (const Task& line : lines) co_await line;
    if (deadline_.has_passed()) co_return;
    for (std::size_t index = 0; index < count; ++index) {
      back_up(trips_[index], lowest(seats));
      results_[first + index] = trips_[index].line.worths;
    }
    lines_played_ += static_cast<std::int64_t>(count);
    spread_ = static_cast<float>(std::sqrt(merits_.spread / static_cast<double>(merits_.samples)));
    checkpoint();
  }
}

// The first draws of one world after another step by the golden ratio, which spreads them evenly.
void Sweeps::next_world() {
  constexpr int kFractions = 1 << 16;
  const std::uint64_t key = rng_.new_key();
  first_draw_ += static_cast<std::uint32_t>(kDrawStep >> 32);
  luck_ = {{key}, static_cast<int>(first_draw_ >> 16), kFractions};
  moves_ = {key, kJudgeOrigin};
  if (game_.traits().has_secrets) game_.sample(view_, moves_, world_.at());
  ++worlds_;
}

void Sweeps::set_out(Trip& trip, const void* start, const Moves& opening, Seats seats) {
  Line& line = trip.line;
  if (line.state == nullptr) {
    line.state = states_.take(game_.traits().state_size);
    if (judge_.judges_before_luck()) line.before = states_.take(game_.traits().state_size);
  }
  game_.copy(start, line.state);
  line.luck = luck_;
  line.rng = moves_;
  line.horizon = horizon_;
  line.seats = seats;
  line.make(game_, opening);
  descend(trip);
  line.wants_edges = trip.unexpanded != nullptr;
}

// Where luck has a part, a few results cannot beat the order that a node's moves already have. So
// more visits reach further down that order, which is progressive widening (Chaslot et al., 2008).
void Sweeps::descend(Trip& trip) {
  Line& line = trip.line;
  const bool is_ordered = settings_.lines.by_value || judge_.order() != Judge::Order::kNone;
  trip.path.clear();
  trip.unexpanded = nullptr;
  while (trip.path.size() < kDeepest && count_of(game_.to_act(line.state)) == 1) {
    if (line.horizon.is_reached(game_, line.state) && !is_certain_) return;
    const int seat = lowest(game_.to_act(line.state));
    if (has(settings_.lines.asked, seat) || judge_.goes_by_policy(line.state)) return;
    Node* node = tree_.find(game_.information_key(line.state, seat));
    if (node == nullptr || node->visits++ < patience()) return;
    line.seats |= bit(seat);
    if (node->edges.empty()) {
      trip.unexpanded = node;
      trip.seat_there = seat;
      return;
    }
    const auto widened = static_cast<std::size_t>(std::sqrt(node->visits / kVisitsToWiden));
    const std::size_t open = is_certain_ || !is_ordered ? kMaxActions : 1 + widened;
    Edge& edge = node->pick(open, std::max(spread_, kLeastSpread));
    trip.path.push_back({&edge, seat});
    line.make(game_, Moves(seat, edge.action));
  }
}

// The visits before a node is expanded.
int Sweeps::patience() const {
  if (settings_.lines.by_value) return is_certain_ && lines_played_ > 0 ? 0 : 1;
  if (is_certain_) return 1;
  return judge_.order() == Judge::Order::kNone && !judge_.guides().rollout ? 4 : 32;
}

// Lines that never wait all get the same player, whose memory is then at hand.
Task Sweeps::follow(Line& line) {
  if (idle_.empty())
    idle_.push_back(players_.emplace_back(std::make_unique<LinePlayer>(judge_)).get());
  LinePlayer* const player = idle_.back();
  idle_.pop_back();
  co_await player->play(line, settings_.lines, deadline_);
  idle_.push_back(player);
}

// Each seat on the path learns from its own worth.
void Sweeps::back_up(const Trip& trip, int seat) {
  const Line& line = trip.line;
  const auto merit = [&](int one) { return judge_.merit(line.worths[one]); };
  for (const auto [edge, mover] : trip.path) edge->record(merit(mover));
  if (trip.unexpanded != nullptr)
    tree_.expand(*trip.unexpanded, line.edges, merit(trip.seat_there));
  merits_.add(merit(seat));
  is_certain_ = is_certain_ && !line.luck.has_drawn();
}

}  // namespace playout::guided
