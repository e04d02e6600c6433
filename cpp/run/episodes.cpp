#include "run/episodes.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/error.hpp"

namespace playout {
namespace {

constexpr std::uint64_t kSeatingOrigin = mix(255);  // between those of chance and of the seats
constexpr int kMaxRedeals = 1000;

}  // namespace

Episodes::Episodes(GameBatch& batch)
    : batch_(batch), tensor_(batch.engine()), series_(batch.size()) {
  for (const Seating& seating : batch.table().seatings()) {
    if (std::ranges::count(seating.bots, kLearner) != 1) throw InputError("seat the learner once");
    seats_.push_back(std::ranges::find(seating.bots, kLearner) - seating.bots.begin());
  }
}

void Episodes::begin_game(int row) {
  Series& series = series_.at(row);
  const std::uint64_t deal = series.next_deal++;
  Rng rng(deal_key(series.seed, deal), kSeatingOrigin);
  batch_.start(row, series.seed, deal, static_cast<int>(rng.below(seats_.size())));
}

void Episodes::begin_at(int row, std::uint64_t seed, std::uint64_t deal) {
  series_.at(row) = {seed, deal};
  begin_game(row);
}

// A game that ends before the learner's first move is no episode, so the next one is dealt.
void Episodes::play_on(std::vector<std::int32_t> new_games, const Opponents& opponents) {
  for (int attempt = 0; attempt < kMaxRedeals; ++attempt) {
    for (const int row : new_games) begin_game(row);
    opponents(new_games);
    std::erase_if(new_games, [this](int row) { return !batch_.is_over(row); });
    if (new_games.empty()) return;
  }
  throw InputError("game after game ends before the learner's first move; give it another seat");
}

void Episodes::reset(Rows rows, const Opponents& opponents) {
  play_on({rows.begin(), rows.end()}, opponents);
}

void Episodes::require_legal(std::span<const std::int64_t> actions) const {
  for (int row = 0; row < size(); ++row) {
    if (batch_.is_over(row)) continue;
    ActionList legal;
    batch_.engine().legal(state(row), batch_.seat(row), legal);
    if (std::ranges::find(legal, actions[row]) != legal.end()) continue;
    throw InputError("action " + std::to_string(actions[row]) + " is not legal" +
                     (size() > 1 ? " in environment " + std::to_string(row) : "") +
                     "; the legal actions are " + describe_actions(batch_.engine(), legal));
  }
}

void Episodes::step(std::span<const std::int64_t> actions, const Opponents& opponents) {
  std::vector<std::int32_t> new_games;
  for (int row = 0; row < size(); ++row) {
    if (batch_.is_over(row)) {
      new_games.push_back(row);
    } else if (!batch_.submit(row, actions[row])) {
      batch_.forfeit(row);
    }
  }
  play_on(std::move(new_games), opponents);
}

void Episodes::report(Rows rows, const Report& report) const {
  write_observations(rows, report.observations);
  const Engine& engine = batch_.engine();
  const std::size_t width = engine.action_count();
  std::fill_n(report.masks, rows.size() * width, 0);
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const int row = rows[place];
    const int learner = seat(row);
    const void* game = state(row);
    const bool is_over = batch_.is_over(row);
    const bool is_forfeit = batch_.is_forfeit(row);
    const Outcome outcome = batch_.outcome(row);
    report.seats[place] = learner;
    report.deals[place] = static_cast<std::int64_t>(batch_.deal(row));
    // A forfeit has no scores, so the learner keeps the one that it had.
    report.scores[place] = (is_forfeit ? engine.outcome(game) : outcome).scores[learner];
    report.win_shares[place] = is_over ? outcome.share(learner) / double{kWholeWin} : 0;
    report.over[place] = is_over;
    report.forfeited[place] = is_forfeit;
    if (is_over) continue;
    engine.mark_legal(game, learner,
                      reinterpret_cast<std::uint8_t*>(report.masks) + (place * width));
  }
}

void Episodes::write_observations(Rows rows, float* observations) const {
  const Engine& engine = batch_.engine();
  const std::size_t view_size = engine.info().view_size;
  Storage views(view_size * TensorLayout::kRowsAtOnce);
  for (std::size_t first = 0; first < rows.size(); first += TensorLayout::kRowsAtOnce) {
    const std::size_t count = std::min(TensorLayout::kRowsAtOnce, rows.size() - first);
    auto* view = static_cast<std::byte*>(views.at());
    for (const int row : rows.subspan(first, count)) {
      engine.observe(state(row), seat(row), view);
      view += view_size;
    }
    tensor_.write(views.at(), observations + (first * tensor_.size()), count);
  }
}

}  // namespace playout
