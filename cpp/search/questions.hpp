// What a bot's thinking asks of functions that live outside the engine.
#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include "core/game.hpp"

namespace playout {

// A seat in a state: the function is shown that seat's view.
struct Viewpoint {
  const void* state;
  int seat;
};

// Each question says where its answer goes.
struct ValueQuestion : Viewpoint {
  double* lead;
};

struct PriorQuestion : Viewpoint {
  Actions legal;
  float* weights;  // one for each action, as `to_weights` makes them
};

struct MoveQuestion : Viewpoint {
  Rng rng;
  Action* move;
};

struct Questions {
  std::vector<ValueQuestion> values;
  std::vector<PriorQuestion> priors;
  std::vector<MoveQuestion> moves;

  std::size_t size() const { return values.size() + priors.size() + moves.size(); }
  void clear() {
    values.clear();
    priors.clear();
    moves.clear();
  }
};

// Thrown through a search, which cannot go on without the answer of a user's compiled function.
struct GuideFailed : std::exception {};

}  // namespace playout
