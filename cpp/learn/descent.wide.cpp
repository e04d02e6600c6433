#include "learn/descent.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/interrupt.hpp"
#include "learn/layers.hpp"

namespace playout {
namespace {

constexpr float kCommonWeight =
    0.3F;                          // of what the errors of twins share, against their difference
constexpr float kShareWeight = 3;  // of an error in the share, against a unit of lead
constexpr float kSteepest = 3;     // the most that a small spread may magnify that
constexpr float kForgetting = 0.001F;  // the part of a mean square that each step replaces
constexpr float kDenseRate = 0.3F;     // of the rate, for the rows that nearly every lesson changes
constexpr float kLeastSquare = 1e-12F;
constexpr float kPolicyRate = 4;      // times the value's
constexpr float kLeastError = 1e-3F;  // of a move's probability, that is worth a step
constexpr float kMeritOfLogit = 0.05F;
constexpr float kLeastWeight = 0.1F;  // of a move in a lesson of merits, beside the likeliest

// Each row's gradient is a multiple of such a strip.
struct Slope {
  explicit Slope(const Strip& strip)
      : strip(strip), mean_square(strips::dot(strip, strip) / kStrip) {}

  const Strip& strip;
  float mean_square;
};

[[gnu::always_inline]] inline void step(Student& student, int row, float factor, const Slope& slope,
                                        float rate) {
  float& square = student.mean_squares[row];
  square += kForgetting * ((factor * factor * slope.mean_square) + kLeastSquare - square);
  strips::add_scaled(student.network.rows()[row], -rate * factor / std::sqrt(square), slope.strip);
}

// One example's way through the network, and back.
class Pass {
 public:
  explicit Pass(Student& student) : student_(student), network_(student.network) {}

  // Returns the gradient of the loss by the two outputs.
  Worth forward(const Example& example) {
    described_ = {example.inputs, example.parts, example.guess};
    hidden_ = network_.rows()[network_.bias()];
    for (int index = 0; const InputGroup& part : example.parts) {
      Strip brought;
      layers::embed(network_, described_.inputs_of(part), units_[index]);
      layers::mix(network_, part.role, units_[index], brought);
      strips::add_scaled(hidden_, part.weight, brought);
      ++index;
    }
    const Guess& guess = example.guess;
    const Worth error = layers::read_out(network_, hidden_, guess) - example.target;
    return {error.lead / guess.unit,
            kShareWeight * error.share * std::min(guess.unit / guess.spread, kSteepest)};
  }

  void backward(Worth gradient, float rate) {
    rate_ = rate;
    Strip by_hidden{};
    strips::add_scaled(by_hidden, gradient.lead, network_.rows()[network_.lead_output()]);
    strips::add_scaled(by_hidden, gradient.share, network_.rows()[network_.share_output()]);
    strips::gate(by_hidden, hidden_);
    const Slope of_hidden(hidden_);
    step_dense(network_.lead_output(), gradient.lead, of_hidden);
    step_dense(network_.share_output(), gradient.share, of_hidden);
    const Slope slope(by_hidden);
    step_dense(network_.bias(), 1, slope);
    for (int index = 0; const InputGroup& part : described_.parts) {
      for (int strip = 0; strip < network_.strips_per_part(); ++strip) {
        back_through(part, strip, units_[index][strip], slope);
      }
      ++index;
    }
  }

 private:
  void back_through(const InputGroup& part, int strip, const Strip& units, const Slope& by_hidden) {
    Strip by_units{};
    const int mixing = network_.mixing(part.role, strip);
    for (const int unit : Members(strips::positives(units))) {
      by_units[unit] = part.weight * strips::dot(network_.rows()[mixing + unit], by_hidden.strip);
      step_dense(mixing + unit, part.weight * units[unit], by_hidden);
    }
    const Slope slope(by_units);
    const int embedding = network_.embedding(strip);
    for (const Input input : described_.inputs_of(part)) {
      step(student_, embedding + input.index, input.value, slope, rate_);
    }
  }

  [[gnu::always_inline]] void step_dense(int row, float factor, const Slope& slope) {
    step(student_, row, factor, slope, rate_ * kDenseRate);
  }

  Student& student_;
  Network& network_;
  Described described_;
  float rate_ = 0;
  Strip hidden_;
  std::array<std::array<Strip, Network::kMostStrips>, Description::kMostParts> units_;
};

// These two turn the logits of a lesson's moves into the gradient of a loss. Here it is the
// cross-entropy of their probabilities.
void errors_of_chances(std::span<float> logits, std::span<const float> chances) {
  layers::exponentiate(logits);
  const float total = std::accumulate(logits.begin(), logits.end(), 0.0F);
  for (std::size_t move = 0; float& one : logits) one = (one / total) - chances[move++];
}

// The squared distance of the logits from the merits, apart from a constant. Likely moves count
// for more, since only the choice among those matters.
void errors_of_merits(std::span<float> logits, std::span<const float> merits) {
  std::vector<float> weights(logits.begin(), logits.end());
  layers::exponentiate(weights);
  float total = 0;
  float common = 0;
  for (std::size_t move = 0; float& weight : weights) {
    weight += kLeastWeight;
    logits[move] -= merits[move] / kMeritOfLogit;
    total += weight;
    common += weight * logits[move++];
  }
  for (std::size_t move = 0; float& one : logits)
    one = (one - (common / total)) * weights[move++] / total;
}

void learn_moves(Student& student, const MoveLesson& lesson, float rate, std::vector<Strip>& hidden,
                 std::vector<float>& errors) {
  const Network& network = student.network;
  const DescribedMoves described{lesson.inputs, lesson.moves};
  const std::size_t count = lesson.moves.size();
  if (hidden.size() < count) hidden.resize(count);
  errors.resize(count);
  Strip of_position;
  layers::add_inputs(network, {}, described.of_position(), of_position);
  for (std::size_t move = 0; move < count; ++move) {
    errors[move] = layers::logit(network, of_position, described, move, hidden[move]);
  }
  (lesson.has_merits ? errors_of_merits : errors_of_chances)(errors, lesson.targets);
  const auto step_inputs = [&](std::span<const Input> inputs, const Slope& slope, float own_rate) {
    for (const Input input : inputs) {
      step(student, network.policy_input(input.index), input.value, slope, own_rate);
    }
  };
  Strip by_position{};
  for (std::size_t move = 0; move < count; ++move) {
    const float error = errors[move];
    if (std::abs(error) < kLeastError) continue;
    const int output = layers::output_row(network, lesson.moves[move]);
    Strip by_hidden{};
    strips::add_scaled(by_hidden, error, network.rows()[output]);
    strips::gate(by_hidden, hidden[move]);
    strips::add_scaled(by_position, 1, by_hidden);
    step(student, output, error, Slope(hidden[move]), rate * kDenseRate);
    step_inputs(described.of_move(move), Slope(by_hidden), rate);
  }
  step_inputs(described.of_position(), Slope(by_position), rate);
}

}  // namespace

template <int Number>
double study(OnPath<Number> /*path*/, Student& student, std::span<const Lesson* const> lessons,
             float rate) {
  Pass first(student);
  Pass second(student);
  double squares = 0;
  for (unsigned done = 0; const Lesson* lesson : lessons) {
    const Worth one = first.forward(lesson->example);
    if (lesson->twin) {
      const Worth other = second.forward(*lesson->twin);
      const Worth common = (one + other) * (kCommonWeight / 2);
      const Worth difference = (one - other) * 0.5F;
      first.backward(common + difference, rate);
      second.backward(common - difference, rate);
    } else {
      first.backward(one * kCommonWeight, rate);
    }
    squares += one.lead * one.lead;
    if (++done % 256 == 0) checkpoint();
  }
  return squares;
}

template <int Number>
void study(OnPath<Number> /*path*/, Student& student, std::span<const MoveLesson* const> lessons,
           float rate) {
  std::vector<Strip> hidden;
  std::vector<float> errors;
  for (unsigned done = 0; const MoveLesson* lesson : lessons) {
    learn_moves(student, *lesson, rate * kPolicyRate, hidden, errors);
    if (++done % 256 == 0) checkpoint();
  }
}

template void study(ThisPath, Student&, std::span<const MoveLesson* const>, float);
template double study(ThisPath, Student&, std::span<const Lesson* const>, float);

}  // namespace playout
