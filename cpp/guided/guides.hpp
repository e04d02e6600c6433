// The seam of the guided search: a value, a prior and a rollout. Each either writes its answer at
// once, or notes a question, and then the answer is there when the search is taken up again.
#pragma once

#include <memory>
#include <span>

#include "search/questions.hpp"

namespace playout {

// How a game is expected to end for one seat.
struct Worth {
  float lead = 0;   // over the best rival, in points
  float share = 0;  // of the win, from 0 to 1

  Worth operator+(Worth other) const { return {lead + other.lead, share + other.share}; }
  Worth operator-(Worth other) const { return {lead - other.lead, share - other.share}; }
  Worth operator*(float factor) const { return {lead * factor, share * factor}; }
  void operator+=(Worth other) { *this = *this + other; }

  // In a game of two, one seat's gain is the other's loss, so their estimates are of one number.
  Worth to_rival() const { return Worth{.lead = 0, .share = 1} - *this; }
  Worth averaged_with(Worth of_rival) const { return (*this + of_rival.to_rival()) * 0.5F; }
};

// What a model was trained for.
struct Aim {
  bool responds = false;    // to beat certain bots, and not its own copies
  bool for_points = false;  // only if it responds
};

namespace guided {

class Guide {
 public:
  Guide() = default;
  virtual ~Guide() = default;
  Guide(const Guide&) = delete;
  Guide& operator=(const Guide&) = delete;
};

class ValueGuide : public Guide {
 public:
  struct Answer {
    double lead;
    float share;  // which only a model tells
  };

  // It never meets a finished game.
  virtual void estimate(const void* state, int seat, Answer& answer) = 0;

  bool is_model = false;     // and so may be asked about a state before its luck
  bool is_outside = false;   // it notes questions
  bool is_zero_sum = false;  // of two seats, one's answer follows from the other's
  float point_worth = 0;     // as a share of the win
  Aim aim;
};

class PriorGuide : public Guide {
 public:
  // The highest weight is 1, and 0 rules an action out.
  virtual void weigh(const void* state, int seat, Actions legal, std::span<float> weights) = 0;

  bool may_rule_out = true;
};

class RolloutGuide : public Guide {
 public:
  virtual void choose(const void* state, int seat, Rng rng, Action& move) = 0;
};

// For one thread. Each may be missing.
struct Guides {
  std::unique_ptr<ValueGuide> value{};
  std::unique_ptr<PriorGuide> prior{};
  std::unique_ptr<RolloutGuide> rollout{};
  std::unique_ptr<Questions> questions{};  // of those that live outside the engine
  float spread = 1;                        // of the game; not needed with a model
};

// A user's weights, as a PriorGuide gives them. False unless they are finite, none is negative, and
// one is positive.
bool to_weights(std::span<const double> given, std::span<float> weights);

}  // namespace guided
}  // namespace playout
