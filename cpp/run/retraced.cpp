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

// Calls `before_move(row, state, seat)`, and `at_end(first_row, end_row, state)` for each game.
void retrace(const Engine& engine, const StoredMoves& moves, const auto& before_move,
             const auto& at_end) {
  const std::span<const std::int64_t> deals = moves.deals;
  if (deals.size() != moves.actions.size()) throw InputError("give a deal for each action");
  const void* first_state = state_to_start_from(moves.from, engine);
  Storage state(engine.info().state_size);
  for (std::size_t row = 0; row < deals.size();) {
    const std::size_t first = row;
    const std::int64_t deal = deals[first];
    Chance chance{deal_key(moves.seed, deal)};
    engine.begin(state.at(), first_state, chance);
    for (; const Seats seats = engine.to_act(state.at()); ++row) {
      if (row == deals.size() || deals[row] != deal) refuse(deal);
      before_move(row, state.at(), lowest(seats));
      if (!engine.try_apply(state.at(), lowest(seats), moves.actions[row], chance)) refuse(deal);
    }
    if (row < deals.size() && deals[row] == deal) refuse(deal);
    at_end(first, row, state.at());
  }
}

}  // namespace

void write_fields_of(const Engine& engine, const StoredMoves& moves, const Fields& fields,
                     std::span<std::byte* const> arrays) {
  const FieldSet wanted(fields, engine.info().view_size);
  std::vector<std::size_t> sizes;
  for (const Field& field : fields) sizes.push_back(field.bytes());
  Storage view(engine.info().view_size);
  const auto write = [&](std::size_t row, const void* state, int seat) {
    engine.observe_fields(state, seat, wanted, view.at());
    for (std::size_t field = 0; field < sizes.size(); ++field) {
      std::memcpy(arrays[field] + (row * sizes[field]),
                  static_cast<const std::byte*>(view.at()) + fields[field].offset, sizes[field]);
    }
  };
  retrace(engine, moves, write, [](auto... /*game*/) {});
}

Retraced::Retraced(EnginePtr engine, const StoredMoves& moves, std::byte* states)
    : engine_(std::move(engine)),
      states_(states),
      seats_(moves.actions.size()),
      endings_(moves.actions.size()) {
  const std::size_t size = engine_->info().state_size;
  const auto keep = [&](std::size_t row, const void* state, int seat) {
    std::memcpy(states_ + (row * size), state, size);
    seats_[row] = static_cast<std::int8_t>(seat);
  };
  retrace(*engine_, moves, keep, [&](std::size_t first, std::size_t end, const void* state) {
    const Outcome outcome = engine_->outcome(state);
    std::array<Ending, kMaxSeats> by_seat{};
    for (int seat = 0; seat < engine_->players(); ++seat) {
      by_seat[seat] = {static_cast<float>(outcome.share(seat)) / kWholeWin,
                       static_cast<float>(lead_of(outcome, seat, engine_->players()))};
    }
    for (std::size_t move = first; move < end; ++move) endings_[move] = by_seat[seats_[move]];
  });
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
    std::memset(masks, 0, width);
    engine_->mark_legal(state, seats_[row], masks);
    masks += width;
  }
}

}  // namespace playout
