#include "learn/mover.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/logistic.hpp"

namespace playout {
namespace {

using guided::Candidate;
using guided::Moves;

constexpr int kSolverIterations = 48;
constexpr int kExtras = 2;
constexpr int kTrainingTable = 1536;
constexpr float kTellingGap = 0.004F;  // less merit than the best makes a move e times less likely

// Mostly one of the next best, since those are the hardest to tell from the best.
std::size_t stray_rank(std::size_t candidates, Rng& rng) {
  const auto among = 1 + rng.below(candidates - 1);
  return 1 + rng.below(1 + rng.below(among));
}

std::vector<Action> actions_of(const std::vector<Candidate>& candidates) {
  std::vector<Action> actions(candidates.size());
  std::ranges::transform(candidates, actions.begin(), &Candidate::action);
  return actions;
}

}  // namespace

Mover::Mover(const AnyGame& game, const Learner& learner, const Network& network,
             guided::Guides rivals)
    : game_(game),
      judge_(game, with_model(std::move(rivals), learner, network)),
      effort_{.width = learner.facts().efforts.training_width,
              .least = 1 / static_cast<float>(learner.facts().efforts.training_width),
              .worlds = learner.facts().efforts.worlds,
              .table = kTrainingTable,
              .extras = kExtras} {}

guided::Guides Mover::with_model(guided::Guides guides, const Learner& learner,
                                 const Network& network) {
  const auto writer = learner.writer();
  auto value = std::make_unique<ModelValue>(learner, network, writer);
  auto prior = std::make_unique<ModelPrior>(learner, network, writer);
  value_ = value.get();
  prior_ = prior.get();
  guides.value = std::move(value);
  guides.prior = std::move(prior);
  return guides;
}

guided::Task Mover::step(void* state, SharedStream& stream, int stray_at,
                         std::vector<MoveLesson>* lessons, Step& step) {
  lessons_ = lessons;
  if (count_of(step.movers) > 1) {
    move_at_once(state, stream, stray_at != kNever, step);
    co_return;
  }
  Horizon turn(game_, state, 1);
  move_alone(state, stream, stray_at, step);
  while (game_.traits().stops_before_luck && game_.to_act(state) != 0 &&
         !turn.is_reached(game_, state)) {
    if (stream.moves.below(step.decisions + 1) == 0) game_.copy(state, step.during.at());
    move_alone(state, stream, stray_at, step);
  }
}

Worth Mover::worth(const void* state, int seat) {
  Worth found;
  guided::Tally(judge_).add(state, seat, 1, found);
  return found;
}

const std::vector<Candidate>& Mover::candidates(const void* state, int seat, Rng& rng) {
  arena_.clear();
  lone_.judge(state, seat, judge_.weigh(state, seat, arena_), effort_, rng).is_done();
  return lone_.candidates();
}

void Mover::move_alone(void* state, SharedStream& stream, int stray_at, Step& step) {
  const int seat = lowest(step.movers);
  const std::vector<Candidate>& judged = candidates(state, seat, stream.moves);
  std::vector<float> weights(judged.size());
  std::ranges::transform(judged, weights.begin(), [&](const Candidate& one) {
    return exponential((one.merit - judged[0].merit) / kTellingGap);
  });
  teach(state, seat, actions_of(judged), std::move(weights));
  const bool strays = judged.size() > 1 && step.decisions++ == stray_at;
  const Candidate& chosen = judged[strays ? stray_rank(judged.size(), stream.moves) : 0];
  step.expected[seat] = chosen.worth;
  step.forgone += judged[0].worth - chosen.worth;
  apply(state, Moves(seat, chosen.action()), stream.chance, step);
}

void Mover::move_at_once(void* state, SharedStream& stream, bool strays, Step& step) {
  Rng& rng = stream.moves;
  // Drawn whether it strays or not, so that twins go on to draw alike.
  const int strayer = nth(step.movers, static_cast<int>(rng.below(count_of(step.movers))));
  ActionList legal;
  game_.legal(state, strayer, legal);
  const Action astray = legal[static_cast<int>(rng.below(legal.size()))];
  const bool has_table = joint_.cells_if_it_fits(state, strayer, effort_, rng) > 0;
  if (has_table) {
    joint_.judge(state, strayer, {}, effort_, rng).is_done();
    joint_.solve(kSolverIterations);
  }
  Moves moves;
  for (const int seat : Members(step.movers)) {
    Action action = kNoAction;
    if (has_table) {
      teach(state, seat, joint_.actions(seat), joint_.mixture(seat));
      step.expected[seat] = joint_.expected(seat);
      action = joint_.draw(seat, rng);
    } else {
      action = mix_alone(state, seat, rng, step);
    }
    moves.add(seat, strays && seat == strayer ? astray : action);
  }
  step.decisions = 1;
  apply(state, moves, stream.chance, step);
}

// The policy learns a little less than it believed before, so that it cannot feed on itself.
Action Mover::mix_alone(const void* state, int seat, Rng& rng, Step& step) {
  const std::vector<Candidate>& judged = candidates(state, seat, rng);
  std::vector<float> mixture;
  std::vector<float> taught;
  for (const Candidate& one : judged) {
    mixture.push_back(guided::mixed_weight(one.weight, one.merit - judged[0].merit));
    taught.push_back(mixture.back() / std::sqrt(std::sqrt(one.weight)));
  }
  teach(state, seat, actions_of(judged), std::move(taught));
  const float total = std::accumulate(mixture.begin(), mixture.end(), 0.0F);
  for (int place = 0; const Candidate& one : judged) {
    step.expected[seat] += one.worth * (mixture[place++] / total);
  }
  return judged[guided::draw(mixture, rng)].action();
}

void Mover::apply(void* state, const Moves& moves, Chance& chance, Step& step) const {
  const bool stops = game_.traits().stops_before_luck;
  if (stops) {
    game_.copy(state, step.after.at());
    moves.make_before_luck(game_, step.after.at());
  }
  for (const guided::Move& move : moves) {
    if (&move != moves.begin() && !Moves::is_open(game_, state, move)) break;
    game_.apply(state, move.seat, move.action, chance);
  }
  if (!stops) game_.copy(state, step.after.at());
}

void Mover::teach(const void* state, int seat, Actions moves, std::vector<float> weights) {
  if (lessons_ == nullptr || moves.size() < 2) return;
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;
  lessons_->emplace_back(prior_->describe(state, seat, moves), std::move(weights));
}

}  // namespace playout
