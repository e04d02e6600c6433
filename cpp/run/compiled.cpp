#include "run/compiled.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "run/choice.hpp"

namespace playout {
namespace {

class CompiledBot final : public Bot {
 public:
  CompiledBot(std::shared_ptr<const Engine> engine, CompiledMove move)
      : Bot(std::move(move)), engine_(std::move(engine)) {}

  Action choose(const void* view, int seat, Actions legal, Rng& rng) const override {
    const GameInfo& info = engine_->info();
    Storage state(info.state_size);
    Rng any;
    engine_->sample(view, any, state.at());
    Loans loans;
    Storage shown(sizeof(ViewHeader) + info.view_size);
    auto* header = new (shown.at()) ViewHeader{engine_.get(), &loans, state.at(), legal, seat};
    std::memcpy(static_cast<void*>(header + 1), view, info.view_size);
    std::vector<Action> actions(legal.begin(), legal.end());
    const Action action = compiled()->function(header + 1, actions.data(), std::ssize(actions),
                                               &rng, compiled()->options);
    rethrow_interruption();
    return action;
  }

 private:
  std::shared_ptr<const Engine> engine_;
};

// A state in compiled code is an array of words: this, and then the state's own bytes.
struct StateHeader {
  const Engine* engine;
  Loans* loans;
  Chance chance;

  void* state() { return this + 1; }
  bool is_to_act(std::int64_t seat) {
    return has_seat(seat) && has(engine->to_act(state()), static_cast<int>(seat));
  }
  bool has_seat(std::int64_t seat) const { return seat >= 0 && seat < engine->players(); }
};

// Says whether the rules have done it, which only those of a user's may fail to.
template <class Task>
bool by_rules(const Engine& engine, const Task& task) {
  if (engine.info().is_foreign) [[unlikely]]
    return call_nested(task);
  task();
  return true;
}

// The view as it was before the bot could write to it.
Storage unspoilt(const ViewHeader& header) {
  Storage view(header.engine->info().view_size);
  header.engine->observe(header.state, header.seat, view.at());
  return view;
}

std::int64_t copy_legal(const Engine& engine, const void* state, int seat, Action* actions) {
  if (!has(engine.to_act(state), seat)) return 0;
  ActionList legal;
  by_rules(engine, [&] { engine.legal(state, seat, legal); });
  return std::ranges::copy(legal, actions).out - actions;
}

// No exception can pass through numba's code, so these refuse by their results. Each list of
// actions has room for kMaxActions, and each list by seat for kMaxSeats.

std::int64_t view_legal(const void* view, Action* actions) noexcept {
  const ViewHeader& header = header_of(view);
  if (header.offered.empty()) return copy_legal(*header.engine, header.state, header.seat, actions);
  return std::ranges::copy(header.offered, actions).out - actions;
}

void* view_after(const void* view, Rng* rng, const std::int64_t* wanted, std::int64_t count,
                 std::int64_t whole_turn, std::int64_t luck) noexcept {
  if (count > kMaxActions) return nullptr;
  std::array<Action, kMaxActions> space;
  const Actions legal(space.data(), view_legal(view, space.data()));
  ActionList actions;
  for (const std::int64_t action : std::span(wanted, count)) {
    if (!std::ranges::binary_search(legal, action)) return nullptr;
    actions.push_back(static_cast<Action>(action));
  }
  const ViewHeader& header = header_of(view);
  void* views = header.loans->lend(count * header.engine->info().view_size);
  if (views == nullptr) return nullptr;
  const auto play = [&] {
    header.engine->after(unspoilt(header).at(), actions, {whole_turn != 0, luck != 0}, *rng, views);
  };
  return by_rules(*header.engine, play) ? views : nullptr;
}

// What the bot has not given has a count of 0.
std::int64_t view_note(const void* view, std::int64_t action, const double* policy,
                       std::int64_t count, const double* value, std::int64_t values) noexcept {
  if (!std::in_range<Action>(action)) return 0;
  std::array<Action, kMaxActions> space;
  const Actions legal(space.data(), view_legal(view, space.data()));
  const Choice choice{static_cast<Action>(action), std::span(policy, count),
                      values == 0 ? std::nullopt : std::optional(*value)};
  const ViewHeader& header = header_of(view);
  const std::optional<Advice> opinions = choice.opinions(legal, header.engine->action_count());
  if (opinions && header.opinions != nullptr) *header.opinions = *opinions;
  return opinions.has_value();
}

std::int64_t state_words(const void* view) noexcept {
  return (sizeof(StateHeader) + header_of(view).engine->info().state_size + 7) / 8;
}

void view_sample(const void* view, Rng* rng, void* words) noexcept {
  const ViewHeader& header = header_of(view);
  auto* sample = new (words) StateHeader{header.engine, header.loans, {rng->new_key()}};
  const auto draw = [&] { header.engine->sample(unspoilt(header).at(), *rng, sample->state()); };
  // The call has failed by then, but the bot's code may go on for a while.
  if (!by_rules(*header.engine, draw))
    std::memcpy(sample->state(), header.state, header.engine->info().state_size);
}

void state_reseed(StateHeader* self, Rng* rng) noexcept { self->chance = {rng->new_key()}; }

std::int64_t state_to_act(StateHeader* self, std::int64_t* seats) noexcept {
  std::int64_t count = 0;
  for (const int seat : Members(self->engine->to_act(self->state()))) seats[count++] = seat;
  return count;
}

std::int64_t state_is_over(StateHeader* self) noexcept {
  return self->engine->to_act(self->state()) == 0;
}

std::int64_t state_legal(StateHeader* self, std::int64_t seat, Action* actions) noexcept {
  if (!self->has_seat(seat)) return -1;
  return copy_legal(*self->engine, self->state(), static_cast<int>(seat), actions);
}

std::int64_t state_apply(StateHeader* self, std::int64_t seat, std::int64_t action) noexcept {
  if (!self->is_to_act(seat) || !std::in_range<Action>(action)) return 0;
  bool is_done = false;
  by_rules(*self->engine, [&] {
    is_done = self->engine->try_apply(self->state(), static_cast<int>(seat),
                                      static_cast<Action>(action), self->chance);
  });
  return is_done;
}

// The view keeps a copy of the state, which may move on.
void* state_view(StateHeader* self, std::int64_t seat) noexcept {
  const GameInfo& info = self->engine->info();
  const std::size_t state_room = (info.state_size + 7) / 8 * 8;
  if (!self->has_seat(seat)) return nullptr;
  void* state = self->loans->lend(state_room + sizeof(ViewHeader) + info.view_size);
  if (state == nullptr) return nullptr;
  std::memcpy(state, self->state(), info.state_size);
  auto* header = new (static_cast<std::byte*>(state) + state_room)
      ViewHeader{self->engine, self->loans, state, {}, static_cast<int>(seat)};
  self->engine->observe(state, header->seat, header + 1);
  return header + 1;
}

// Writes the scores, the ranks and the length, kMaxSeats apart, and returns the number of seats.
std::int64_t state_outcome(StateHeader* self, std::int64_t* numbers) noexcept {
  Outcome outcome;
  by_rules(*self->engine, [&] { outcome = self->engine->outcome(self->state()); });
  std::ranges::copy(outcome.scores, numbers);
  std::ranges::copy(outcome.ranks, numbers + kMaxSeats);
  numbers[2 * kMaxSeats] = outcome.length;
  return self->engine->players();
}

}  // namespace

void* Loans::lend(std::size_t bytes) {
  constexpr std::size_t kOverhead = 32;  // so that empty loans count too
  bytes_ += bytes + kOverhead;
  return bytes_ > kMostBytes ? nullptr : blocks_.emplace_back(std::malloc(bytes + 1)).get();
}

std::shared_ptr<Bot> compiled_bot(std::shared_ptr<const Engine> engine, CompiledMove move) {
  return std::make_shared<CompiledBot>(std::move(engine), std::move(move));
}

Addresses compiled_rules() {
  const auto address = [](auto* function) { return reinterpret_cast<std::uintptr_t>(function); };
  return {{"view_legal", address(view_legal)},       {"view_after", address(view_after)},
          {"view_sample", address(view_sample)},     {"state_words", address(state_words)},
          {"state_reseed", address(state_reseed)},   {"state_to_act", address(state_to_act)},
          {"state_is_over", address(state_is_over)}, {"state_legal", address(state_legal)},
          {"state_apply", address(state_apply)},     {"state_view", address(state_view)},
          {"state_outcome", address(state_outcome)}, {"view_note", address(view_note)}};
}

}  // namespace playout
