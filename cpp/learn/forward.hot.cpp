#include "learn/forward.hpp"

#include <algorithm>
#include <cstring>

#include "learn/blocks.hpp"
#include "learn/logistic.hpp"

namespace playout {
namespace layers {

void embed(const Network& network, std::span<const Input> inputs, int block, Block& units) {
  const Block* rows = &network.rows()[network.embedding(block)];
  blocks::Sum sum;
  for (const Input input : inputs) {
    assert(input.index < network.inputs());
    sum.add(input.value, rows[input.index]);
  }
  sum.store(units);
}

void mix(const Network& network, Role role, int block, const Block& units, Block& brought) {
  const Block* rows = &network.rows()[network.mixing(role, block)];
  blocks::Sum sum;
  if (block > 0) sum.add(1, brought);
  for (const int unit : Members(blocks::positives(units))) sum.add(units[unit], rows[unit]);
  sum.store(brought);
}

Worth read_out(const Network& network, Block& hidden, const Guess& guess) {
  blocks::gate(hidden, hidden);
  const auto output = [&](int row) {
    return guess.unit * blocks::dot(hidden, network.rows()[row]);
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
  blocks::Sum sum;
  for (std::size_t index = 0; index < now.parts.size(); ++index) {
    const Part& part = now.parts[index];
    const auto inputs = now.inputs_of(part);
    if (index < last.parts.size() && last.parts[index].role == part.role) {
      const auto before = last.inputs_of(last.parts[index]);
      if (before.size() == inputs.size() &&
          std::memcmp(before.data(), inputs.data(), inputs.size_bytes()) == 0) {
        continue;
      }
    }
    for (int block = 0; block < network_.blocks_per_part(); ++block) {
      Block units;
      layers::embed(network_, inputs, block, units);
      layers::mix(network_, part.role, block, units, brought_[index]);
    }
  }
  sum.add(1, network_.rows()[network_.bias()]);
  for (int index = 0; const Part& part : now.parts) sum.add(part.weight, brought_[index++]);
  Block hidden;
  sum.store(hidden);
  return layers::read_out(network_, hidden, now.guess);
}

}  // namespace playout
