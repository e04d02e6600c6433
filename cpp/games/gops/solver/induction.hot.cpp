#include "games/gops/solver/induction.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "games/gops/solver/round.hpp"

namespace playout::gops::solver {
namespace {

constexpr std::uint32_t kBatchSize = kGroups * kLanes;
constexpr std::uint32_t kGamesPerCheckpoint = 512 * kBatchSize;
// Less work than this does not pay for starting a thread.
constexpr std::uint64_t kGamesPerThread = 10'000;

// A state's value is the mean, over the prize turned next, of a round's. States whose carry and
// prize add up to the same pot share that round, which is solved once.
class LayerSolver {
 public:
  LayerSolver(const Plan& plan, int cards, const double* next_values)
      : layer_(plan.layers[cards]),
        next_(plan.layers[cards - 1]),
        next_values_(next_values),
        rounds_(turn_prize(layer_.stakes, plan.problem.rules)) {
    for (const StakesList::Entry& round : rounds_.entries()) {
      checkpoint();
      round_stakes_.emplace_back(round.stakes, plan.problem, next_);
    }
    for (const StakesList::Entry& state : layer_.stakes.entries()) {
      checkpoint();
      const CardSet prizes = plan.problem.rules.next_prizes(state.stakes.prizes_left);
      prizes_per_state_ = count_of(prizes);
      for (const int prize : cards_in(prizes)) {
        rounds_of_states_.push_back(rounds_.at(state.stakes.with_turned(prize)));
      }
    }
  }

  // Fills the block of one pair of hands, and returns the number of matrix games that it took.
  std::uint32_t solve_block(std::uint64_t index, double* values,
                            std::vector<double>& round_values) const {
    const auto& [hands, most_ties] = layer_.hands.entries()[index];
    const std::uint32_t rounds = rounds_.count_within(most_ties);
    solve_rounds(RoundHands(hands, next_), rounds, round_values);
    const std::uint32_t* round = rounds_of_states_.data();
    for (auto at = layer_.block_starts[index]; at < layer_.block_starts[index + 1]; ++at) {
      double total = 0;
      for (int prize = 0; prize < prizes_per_state_; ++prize) total += round_values[*round++];
      values[at] = total / prizes_per_state_;
    }
    return rounds;
  }

 private:
  void solve_rounds(const RoundHands& hands, std::uint32_t count,
                    std::vector<double>& values) const {
    values.resize(count + kBatchSize);
    MatrixBatch batch;
    for (std::uint32_t first = 0; first < count; first += kBatchSize) {
      if (first % kGamesPerCheckpoint == 0) checkpoint();
      const auto groups =
          std::span(batch).first((std::min(count - first, kBatchSize) - 1) / kLanes + 1);
      std::uint32_t round = first;
      for (MatrixGames& games : groups) {
        std::array<const RoundStakes*, kLanes> stakes{};
        // Spare lanes repeat the last round.
        for (auto& lane : stakes) lane = &round_stakes_[std::min(round++, count - 1)];
        hands.fill(games, stakes, next_values_);
      }
      solve(groups);
      round = first;
      for (const MatrixGames& games : groups) {
        for (int lane = 0; lane < kLanes; ++lane) values[round++] = games.value()[lane];
      }
    }
  }

  const Layer& layer_;
  const Layer& next_;
  const double* next_values_;
  StakesList rounds_;
  std::vector<RoundStakes> round_stakes_;
  std::vector<std::uint32_t> rounds_of_states_;
  int prizes_per_state_ = 0;
};

// With no cards left there is one pair of hands, and the lead is the result.
void score_endings(const Layer& layer, const std::vector<double>& payoffs, double* values) {
  for (std::uint64_t at = 0; at < layer.states(); ++at) {
    const int lead = layer.stakes.entries()[at].stakes.lead;
    values[at] = std::clamp(lead, -1, 1) * (payoffs.empty() ? 1 : payoffs[std::abs(lead)]);
  }
}

// Not in the entry itself, where GCC warns of a lambda that holds this file's private types.
Values values_of(const Plan& plan, int cards, const Values& next, int threads, Progress& progress) {
  const Layer& layer = plan.layers[cards];
  // Not a vector, which would clear gigabytes on one thread, deaf to Ctrl-C.
  const std::shared_ptr<double> values(new double[layer.states()],
                                       [](const double* array) { delete[] array; });
  if (cards == 0) {
    score_endings(layer, plan.problem.payoffs, values.get());
    return values;
  }
  const LayerSolver solver(plan, cards, next.get());
  threads = std::min<std::uint64_t>(threads, layer.matrix_games / kGamesPerThread + 1);
  parallel_for(layer.hands.entries().size(), threads, 16,
               [&](int /*worker*/, std::uint64_t begin, std::uint64_t end) {
                 std::vector<double> round_values;
                 for (std::uint64_t index = begin; index < end; ++index) {
                   progress += solver.solve_block(index, values.get(), round_values);
                 }
               });
  return values;
}

}  // namespace

template <int Number>
Values solve_layer(OnPath<Number> /*path*/, const Plan& plan, int cards, const Values& next,
                   int threads, Progress& progress) {
  return values_of(plan, cards, next, threads, progress);
}

template Values solve_layer(ThisPath, const Plan&, int, const Values&, int, Progress&);

}  // namespace playout::gops::solver
