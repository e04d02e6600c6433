// Gradient descent on what self-play has shown.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/cpu_path.hpp"
#include "learn/description.hpp"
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

}  // namespace playout
