#include "run/retraced.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "search/evaluator.hpp"

namespace playout {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kRowsAhead = 2;

[[noreturn]] void refuse(std::int64_t deal) {
  throw InputError("the moves of game " + std::to_string(deal) + " do not follow the rules");
}

}  // namespace

Retraced::Retraced(EnginePtr engine, std::uint64_t seed, const std::optional<Position>& from,
                   std::span<const std::int64_t> deals, std::span<const std::int16_t> actions,
                   std::byte* states)
    : engine_(std::move(engine)),
      states_(states),
      seats_(actions.size()),
      endings_(actions.size()) {
  if (deals.size() != actions.size()) throw InputError("give a deal for each action");
  const void* first_state = state_to_start_from(from, *engine_);
  const std::size_t size = engine_->info().state_size;
  Storage state(size);
  for (std::size_t row = 0; row < deals.size();) {
    const std::size_t first = row;
    const std::int64_t deal = deals[first];
    Chance chance{deal_key(seed, deal)};
    engine_->begin(state.at(), first_state, chance);
    for (; const Seats seats = engine_->to_act(state.at()); ++row) {
      if (row == deals.size() || deals[row] != deal) refuse(deal);
      std::memcpy(states_ + (row * size), state.at(), size);
      seats_[row] = static_cast<std::int8_t>(lowest(seats));
      if (!engine_->try_apply(state.at(), lowest(seats), actions[row], chance)) refuse(deal);
    }
    if (row < deals.size() && deals[row] == deal) refuse(deal);
    const Outcome outcome = engine_->outcome(state.at());
    std::array<Ending, kMaxSeats> by_seat{};
    for (int seat = 0; seat < engine_->players(); ++seat) {
      by_seat[seat] = {static_cast<float>(outcome.share(seat)) / kWholeWin,
                       static_cast<float>(lead_of(outcome, seat, engine_->players()))};
    }
    for (std::size_t move = first; move < row; ++move) endings_[move] = by_seat[seats_[move]];
  }
}

void Retraced::observe(std::span<const std::int64_t> rows, std::byte* views,
                       std::uint8_t* masks) const {
  const std::size_t view_size = engine_->info().view_size;
  const std::size_t width = engine_->action_count();
  const std::size_t size = engine_->info().state_size;
  for (const std::int64_t row : rows) {
    if (row < 0 || row >= std::ssize(seats_)) throw InputError("there is no such move");
  }
  for (std::size_t place = 0; place < rows.size(); ++place) {
    // Shuffled rows lie all over memory.
    const std::int64_t soon = rows[std::min(place + kRowsAhead, rows.size() - 1)];
    for (std::size_t byte = 0; byte < size + kCacheLine - 1; byte += kCacheLine) {
      __builtin_prefetch(states_ + (soon * size) + std::min(byte, size - 1));
    }
    __builtin_prefetch(&seats_[soon]);
    const std::int64_t row = rows[place];
    const std::byte* state = states_ + (row * size);
    engine_->observe(state, seats_[row], views);
    views += view_size;
    if (masks == nullptr) continue;
    std::memset(masks, 0, width);
    engine_->mark_legal(state, seats_[row], masks);
    masks += width;
  }
}

}  // namespace playout
