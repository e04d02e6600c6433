#include "learn/descent.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/interrupt.hpp"
#include "learn/forward.hpp"
#include "learn/logistic.hpp"
#include "learn/strips.hpp"

namespace playout {
namespace {

constexpr float kCommonWeight =
    0.3F;                          // of what the errors of twins share, against their difference
constexpr float kShareWeight = 3;  // of an error in the share, against a unit of lead
constexpr float kSteepest = 3;     // the most that a small spread may magnify that
constexpr float kForgetting = 0.001F;  // the part of a mean square that each step replaces
constexpr float kDenseRate = 0.3F;     // of the rate, for the rows that nearly every lesson changes
constexpr float kLeastSquare = 1e-12F;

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
      for (int strip = 0; strip < network_.strips_per_part(); ++strip) {
        layers::embed(network_, described_.inputs_of(part), strip, units_[index][strip]);
        layers::mix(network_, part.role, strip, units_[index][strip], brought);
      }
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
    step(network_.lead_output(), gradient.lead, of_hidden);
    step(network_.share_output(), gradient.share, of_hidden);
    const Slope slope(by_hidden);
    step(network_.bias(), 1, slope);
    for (int index = 0; const InputGroup& part : described_.parts) {
      for (int strip = 0; strip < network_.strips_per_part(); ++strip) {
        back_through(part, strip, units_[index][strip], slope);
      }
      ++index;
    }
  }

 private:
  // Each row's gradient is a multiple of such a strip.
  struct Slope {
    explicit Slope(const Strip& strip)
        : strip(strip), mean_square(strips::dot(strip, strip) / kStrip) {}

    const Strip& strip;
    float mean_square;
  };

  void back_through(const InputGroup& part, int strip, const Strip& units, const Slope& by_hidden) {
    Strip by_units{};
    const int mixing = network_.mixing(part.role, strip);
    for (const int unit : Members(strips::positives(units))) {
      by_units[unit] = part.weight * strips::dot(network_.rows()[mixing + unit], by_hidden.strip);
      step(mixing + unit, part.weight * units[unit], by_hidden);
    }
    const Slope slope(by_units);
    const int embedding = network_.embedding(strip);
    for (const Input input : described_.inputs_of(part)) {
      step(embedding + input.index, input.value, slope, 1);
    }
  }

  [[gnu::always_inline]] void step(int row, float factor, const Slope& slope,
                                   float pace = kDenseRate) {
    float& square = student_.mean_squares[row];
    square += kForgetting * ((factor * factor * slope.mean_square) + kLeastSquare - square);
    strips::add_scaled(network_.rows()[row], -rate_ * pace * factor / std::sqrt(square),
                       slope.strip);
  }

  Student& student_;
  Network& network_;
  Described described_;
  float rate_ = 0;
  Strip hidden_;
  std::array<std::array<Strip, Network::kMostStrips>, Description::kMostParts> units_;
};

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

template double study(ThisPath, Student&, std::span<const Lesson* const>, float);

}  // namespace playout
