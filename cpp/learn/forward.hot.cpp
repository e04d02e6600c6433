#include "learn/forward.hpp"

#include <algorithm>
#include <cstring>

#include "learn/logistic.hpp"
#include "learn/strips.hpp"

namespace playout {
namespace layers {

void embed(const Network& network, std::span<const Input> inputs, int strip, Strip& units) {
  const Strip* rows = &network.rows()[network.embedding(strip)];
  strips::Sum sum;
  for (const Input input : inputs) {
    assert(input.index < network.inputs());
    sum.add(input.value, rows[input.index]);
  }
  sum.store(units);
}

void mix(const Network& network, Role role, int strip, const Strip& units, Strip& brought) {
  const Strip* rows = &network.rows()[network.mixing(role, strip)];
  strips::Sum sum;
  if (strip > 0) sum.add(1, brought);
  for (const int unit : Members(strips::positives(units))) sum.add(units[unit], rows[unit]);
  sum.store(brought);
}

Worth read_out(const Network& network, Strip& hidden, const Guess& guess) {
  strips::gate(hidden, hidden);
  const auto output = [&](int row) {
    return guess.unit * strips::dot(hidden, network.rows()[row]);
  };
  const float lead = guess.lead + output(network.lead_output());
  return {lead,
          logistic(((kLogitPerSpread * lead) + output(network.share_output())) / guess.spread)};
}

}  // namespace layers

Worth Forward::run() {
  const Described now = descriptions_[next_];
  next_ ^= 1;
  const Described last = descriptions_[next_];
  strips::Sum sum;
  for (std::size_t index = 0; index < now.parts.size(); ++index) {
    const InputGroup& part = now.parts[index];
    const auto inputs = now.inputs_of(part);
    if (index < last.parts.size() && last.parts[index].role == part.role) {
      const auto before = last.inputs_of(last.parts[index]);
      if (before.size() == inputs.size() &&
          std::memcmp(before.data(), inputs.data(), inputs.size_bytes()) == 0) {
        continue;
      }
    }
    for (int strip = 0; strip < network_.strips_per_part(); ++strip) {
      Strip units;
      layers::embed(network_, inputs, strip, units);
      layers::mix(network_, part.role, strip, units, brought_[index]);
    }
  }
  sum.add(1, network_.rows()[network_.bias()]);
  for (int index = 0; const InputGroup& part : now.parts) sum.add(part.weight, brought_[index++]);
  Strip hidden;
  sum.store(hidden);
  return layers::read_out(network_, hidden, now.guess);
}

template <int Number>
Worth Forward::run(OnPath<Number> /*path*/) {
  return run();
}

template Worth Forward::run(ThisPath);

}  // namespace playout
