#include "run/survey.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

#include "learn/self_play.hpp"

namespace playout {
namespace {

constexpr int kSurveyedGames = 64;
constexpr int kTrainedGames = 8;
constexpr int kMostMoves = 2000;  // rules of thumb may never finish
// In inputs: the rest of the work on a position, and the study of an example.
constexpr double kPositionWork = 50;
constexpr double kExampleWork = 600;
constexpr double kExamplesOfStep = 1.5;

int play_at_random(const Engine& engine, Tape& tape, Rng rng, Storage& state) {
  engine.start(state.at(), tape);
  int moves = 0;
  while (const Seats seats = engine.to_act(state.at())) {
    ++moves;
    ActionList legal;
    engine.legal(state.at(), lowest(seats), legal);
    engine.apply(state.at(), lowest(seats), legal[static_cast<int>(rng.below(legal.size()))], tape);
  }
  return moves;
}

// As learn/mover.hpp counts them, in a game by the rules of thumb.
int sensible_steps(const Engine& engine, std::uint64_t key) {
  Storage state(engine.info().state_size);
  SharedStream stream{{key}, {key, seat_origin(0, 0)}};
  engine.start(state.at(), stream.chance);
  int steps = 0;
  for (int moves = 0; moves < kMostMoves && engine.to_act(state.at()) != 0; ++moves) {
    const Seats seats = engine.to_act(state.at());
    const Action action = engine.sensible_action(state.at(), lowest(seats), stream.moves);
    engine.apply(state.at(), lowest(seats), action, stream.chance);
    const bool goes_on = engine.traits().stops_before_luck && engine.to_act(state.at()) == seats;
    steps += count_of(seats) == 1 && !goes_on;
  }
  return steps;
}

}  // namespace

Survey survey_of(const Engine& engine) {
  Survey survey;
  std::set<std::vector<int>> lucks;
  Storage state(engine.info().state_size);
  for (int deal = 0; deal < kSurveyedGames; ++deal) {
    Tape tape({deal_key(0, deal)});
    Tape again = tape;
    const int moves = play_at_random(engine, tape, {deal_key(1, deal), 0}, state);
    const auto scores = engine.outcome(state.at()).scores;
    survey.scores_cancel &= std::accumulate(scores.begin(), scores.end(), std::int64_t{0}) == 0;
    survey.mean_moves += static_cast<double>(moves) / kSurveyedGames;
    survey.most_moves = std::max(survey.most_moves, moves);
    play_at_random(engine, again, {deal_key(1, 0), 0}, state);
    lucks.insert(again.used());
    survey.has_draws = survey.has_draws || tape.first_unscripted().has_value();
  }
  survey.ways_of_luck = static_cast<int>(lucks.size());
  return survey;
}

// The games of an untrained model may be ten times as long as they soon become, so it goes by the
// cost of their steps, and by the length of sensible games.
double training_work(const Engine& engine, const Model& model) {
  double positions = 0;
  double inputs = 0;
  double examples = 1;
  double steps = 0;
  for (int deal = 0; deal < kTrainedGames; ++deal) {
    const std::uint64_t key = deal_key(0, deal);
    Lessons lessons;
    const TrainingGame game(engine, *model.learner, *model.network, {}, key, lessons);
    positions += static_cast<double>(game.positions());
    for (const Lesson& lesson : lessons.of_positions) {
      inputs += static_cast<double>(lesson.example.inputs.size());
      ++examples;
    }
    const int sensible = sensible_steps(engine, key);
    steps += sensible + std::min(sensible, model.learner->facts().efforts.overlap);
  }
  const double of_example =
      (positions / examples * (kPositionWork + (inputs / examples))) + kExampleWork;
  return of_example * kExamplesOfStep * steps / kTrainedGames;
}

}  // namespace playout
