// No exception can pass through numba's code, so each function here refuses by returning 0.
#include "run/callees.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "run/batch.hpp"
#include "run/compiled.hpp"

namespace playout {
namespace {

constinit thread_local const Callees* entered = nullptr;

// The last model that this thread has called. The next position often shares parts with its last.
struct Remembered {
  const RowReader* reader;
  const Network* network;
  std::unique_ptr<ModelOnViews> model;
};
thread_local Remembered remembered{};

// An InputError is the caller's mistake, which it repeats in Python for the message. All else, such
// as Ctrl-C, ends its call.
std::int64_t with_callees(const auto& task) noexcept {
  const Callees* const callees = entered;
  if (callees == nullptr) return 0;  // as in a thread of numba's own
  bool is_done = false;
  call_nested([&] {
    try {
      is_done = task(*callees);
    } catch (const InputError&) {
      is_done = false;
    }
  });
  entered = callees;  // a checkpoint may have run other code
  return is_done;
}

// `views` is one with a header if `count` is negative, and else so many rows that lie `stride`
// apart.
std::int64_t for_each_view(std::int64_t number, const std::byte* views, std::int64_t count,
                           std::int64_t stride, std::int64_t size, const auto& visit) noexcept {
  return with_callees([&](const Callees& callees) {
    if (std::cmp_not_equal(size, callees.engine->info().view_size)) return false;
    const Model& model = callees.models.at(number);
    Remembered own = std::exchange(remembered, {});
    if (own.reader != callees.reader.get() || own.network != model.network.get()) {
      own = {callees.reader.get(), model.network.get(),
             std::make_unique<ModelOnViews>(callees.reader, model)};
    }
    if (count < 0) visit(*own.model, Viewpoint{header_of(views).state, header_of(views).seat}, 0);
    for (std::int64_t row = 0; row < count; ++row) {
      visit(*own.model, own.model->read(views + (row * stride)), row);
      if (row % 256 == 255) checkpoint();
    }
    remembered = std::move(own);
    return true;
  });
}

// Empty unless they are all on offer.
std::vector<Action> offered_among(const ViewHeader& header, std::span<const std::int64_t> wanted) {
  const std::vector<Action> legal = header.offered.empty()
                                        ? legal_actions(*header.engine, header.state, header.seat)
                                        : std::vector(header.offered.begin(), header.offered.end());
  const auto is_legal = [&](std::int64_t action) {
    return std::ranges::binary_search(legal, action);
  };
  if (wanted.size() > kMaxActions || !std::ranges::all_of(wanted, is_legal)) return {};
  return {wanted.begin(), wanted.end()};
}

void enter(const Callees* callees) noexcept { entered = callees; }

std::int64_t action_count() noexcept {
  return entered == nullptr ? 0 : entered->engine->action_count();
}

// Writes the lead and the share of the win, for each view.
std::int64_t model_worths(std::int64_t number, const std::byte* views, std::int64_t count,
                          std::int64_t stride, std::int64_t size, double* worths) noexcept {
  return for_each_view(number, views, count, stride, size,
                       [&](ModelOnViews& model, Viewpoint seen, std::int64_t row) {
                         const Worth worth = model.worth(seen);
                         worths[2 * row] = worth.lead;
                         worths[(2 * row) + 1] = worth.share;
                       });
}

// `policies` is zeroed, and has a row for each view.
std::int64_t model_policies(std::int64_t number, const std::byte* views, std::int64_t count,
                            std::int64_t stride, std::int64_t size, double* policies) noexcept {
  if (entered == nullptr || !entered->models.at(number).network->has_policy()) return 0;
  const std::size_t width = action_count();
  return for_each_view(number, views, count, stride, size,
                       [&](ModelOnViews& model, Viewpoint seen, std::int64_t row) {
                         model.policy(seen, {policies + (row * width), width});
                       });
}

std::int64_t bot_move(std::int64_t number, const void* view, const std::int64_t* legal,
                      std::int64_t count, Rng* rng, std::int64_t* move) noexcept {
  return with_callees([&](const Callees& callees) {
    const ViewHeader& header = header_of(view);
    const Observation all(callees.engine, header.state, header.seat);
    *move = all.offering(offered_among(header, std::span(legal, count)))
                .ask(*callees.bots.at(number), *rng);
    return *move != kNoAction;
  });
}

std::vector<double> shares_with_bots(const Callees& callees, const Observation& seen,
                                     std::span<const std::int64_t> numbers, int playouts,
                                     Rng& rng) {
  const int players = callees.engine->players();
  if (numbers.size() != 1 && std::ssize(numbers) != players)
    throw InputError("give a bot for each seat");
  std::vector<std::shared_ptr<Bot>> bots;
  Seating seating;
  for (int seat = 0; seat < players; ++seat) {
    bots.push_back(callees.bots.at(numbers[seat % numbers.size()]));
    seating.bots.push_back(seat);
  }
  const int actions = static_cast<int>(seen.legal().size());
  GameBatch games(callees.engine, Table(std::move(bots), {seating}, players), 0, actions);
  std::vector<double> shares(actions);
  for (int playout = 0; playout < playouts; ++playout) {
    games.start_rollouts(seen, 1, 0, rng);
    games.advance(1);
    for (int row = 0; row < actions; ++row) shares[row] += games.outcome(row).share(seen.seat());
  }
  for (double& share : shares) share /= static_cast<double>(playouts) * kWholeWin;
  return shares;
}

// Without bots, the games are random.
std::int64_t view_evaluate(const void* view, std::int64_t playouts, Rng* rng,
                           const std::int64_t* bots, std::int64_t bot_count,
                           const std::int64_t* wanted, std::int64_t count,
                           double* shares) noexcept {
  if (playouts < 1 || playouts > Observation::kMostPlayouts) return 0;
  return with_callees([&](const Callees& callees) {
    const ViewHeader& header = header_of(view);
    const Observation seen = Observation(callees.engine, header.state, header.seat)
                                 .offering(offered_among(header, std::span(wanted, count)));
    if (seen.legal().empty()) return count == 0;
    const auto games = static_cast<int>(playouts);
    std::ranges::copy(
        bot_count == 0 ? seen.evaluate(games, *rng)
                       : shares_with_bots(callees, seen, std::span(bots, bot_count), games, *rng),
        shares);
    return true;
  });
}

// Negative if the move has no limit.
double seconds_left() noexcept { return time_left().value_or(-1); }

}  // namespace

Addresses callee_functions() {
  const auto address = [](auto* function) { return reinterpret_cast<std::uintptr_t>(function); };
  return {{"enter", address(enter)},
          {"action_count", address(action_count)},
          {"model_worths", address(model_worths)},
          {"model_policies", address(model_policies)},
          {"time_left", address(seconds_left)},
          {"bot_move", address(bot_move)},
          {"view_evaluate", address(view_evaluate)}};
}

}  // namespace playout
