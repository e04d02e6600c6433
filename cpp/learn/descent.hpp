// Gradient descent on what self-play has shown.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/cpu_path.hpp"
#include "guided/guides.hpp"
#include "learn/network.hpp"

namespace playout {

// A position, and what it turned out to be worth.
struct Example {
  Example(const Described& described, Worth target)
      : inputs(described.inputs.begin(), described.inputs.end()),
        parts(described.parts.begin(), described.parts.end()),
        guess(described.guess),
        target(target) {}

  std::vector<Input> inputs;
  std::vector<InputGroup> parts;
  Guess guess;
  Worth target;
};

// Twins come from two lines of play under the same luck. What their errors have in common is mostly
// that luck, so it counts for little. Their difference is what a choice of moves depends on.
struct Lesson {
  Example example;
  std::optional<Example> twin;
};

// Some moves of one decision, and how likely the policy should make each, among just these.
struct MoveLesson {
  MoveLesson(const DescribedMoves& described, std::vector<float> targets)
      : inputs(described.inputs.begin(), described.inputs.end()),
        moves(described.moves.begin(), described.moves.end()),
        targets(std::move(targets)) {}

  std::vector<Input> inputs;
  std::vector<MoveInputs> moves;
  std::vector<float> targets;
  // The targets are merits instead. One lesson's may be mostly luck, so the policy learns their
  // mean.
  bool has_merits = false;
};

struct Lessons {
  std::vector<Lesson> of_positions;
  std::vector<MoveLesson> of_moves;
};

// A network in training. It steps by RMSprop (Tieleman and Hinton, 2012), with one mean square of
// gradients for each row.
struct Student {
  Network network;
  std::vector<float> mean_squares;
};

// Takes a step for each lesson. Returns the sum of the squared errors of the leads, in units.
template <int Number>
double study(OnPath<Number> path, Student& student, std::span<const Lesson* const> lessons,
             float rate);

// The same for the policy. It touches none of the value's rows, so the two can go side by side.
template <int Number>
void study(OnPath<Number> path, Student& student, std::span<const MoveLesson* const> lessons,
           float rate);

}  // namespace playout
