#include "learn/forward.hpp"

#include <cstring>

#include "learn/layers.hpp"

namespace playout {

template <int Number>
Worth Forward::run(OnPath<Number> /*path*/) {
  const Described now = descriptions_[next_];
  next_ ^= 1;
  const Described last = descriptions_[next_];
  for (std::size_t index = 0; index < now.parts.size(); ++index) {
    const InputGroup& part = now.parts[index];
    auto inputs = now.inputs_of(part);
    if (index < last.parts.size() && last.parts[index].role == part.role) {
      const auto before = last.inputs_of(last.parts[index]);
      if (before.size() == inputs.size() &&
          std::memcmp(before.data(), inputs.data(), inputs.size_bytes()) == 0) {
        continue;
      }
    }
    while (!inputs.empty() && inputs.back().index >= network_.inputs()) {  // newer than the model
      inputs = inputs.first(inputs.size() - 1);
    }
    std::array<Strip, Network::kMostStrips> units;
    layers::embed(network_, inputs, units);
    layers::mix(network_, part.role, units, brought_[index]);
  }
  strips::Sum sum(network_.rows()[network_.bias()]);
  for (int index = 0; const InputGroup& part : now.parts) sum.add(part.weight, brought_[index++]);
  Strip hidden;
  sum.store(hidden);
  return layers::read_out(network_, hidden, now.guess);
}

template <int Number>
void weigh_moves(OnPath<Number> /*path*/, const Network& network, const DescribedMoves& described,
                 std::span<float> weights) {
  Strip of_position;
  layers::add_inputs(network, {}, described.of_position(), of_position);
  for (std::size_t move = 0; move < weights.size(); ++move) {
    Strip hidden;
    weights[move] = layers::logit(network, of_position, described, move, hidden);
  }
  layers::exponentiate(weights);
}

template Worth Forward::run(ThisPath);
template void weigh_moves(ThisPath, const Network&, const DescribedMoves&, std::span<float>);

}  // namespace playout
