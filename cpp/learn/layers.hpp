// The steps of a network's pass, which training takes too. For wide files alone.
#pragma once

#include <cassert>
#include <span>

#include "core/logistic.hpp"
#include "guided/guides.hpp"
#include "learn/strips.hpp"

namespace playout::layers {

// A part's units, before the relu. Where there are registers for it, two strips share a pass.
inline void embed(const Network& network, std::span<const Input> inputs, std::span<Strip> units) {
  int strip = 0;
  for (; strips::kLanes == 16 && strip + 1 < network.strips_per_part(); strip += 2) {
    const Strip* lower = &network.rows()[network.embedding(strip)];
    const Strip* upper = &network.rows()[network.embedding(strip + 1)];
    strips::Sum first;
    strips::Sum second;
    for (const Input input : inputs) {
      first.add(input.value, lower[input.index]);
      second.add(input.value, upper[input.index]);
    }
    first.store(units[strip]);
    second.store(units[strip + 1]);
  }
  for (; strip < network.strips_per_part(); ++strip) {
    const Strip* rows = &network.rows()[network.embedding(strip)];
    strips::Sum sum;
    for (const Input input : inputs) sum.add(input.value, rows[input.index]);
    sum.store(units[strip]);
  }
}

// What the positive ones of those units bring to the hidden layer.
inline void mix(const Network& network, Role role, std::span<const Strip> units, Strip& brought) {
  strips::Sum sum;
  for (int strip = 0; strip < network.strips_per_part(); ++strip) {
    const Strip* rows = &network.rows()[network.mixing(role, strip)];
    const Strip& own = units[strip];
    for (const int unit : Members(strips::positives(own))) sum.add(own[unit], rows[unit]);
  }
  sum.store(brought);
}

// Applies the leaky relu to `hidden`.
inline Worth read_out(const Network& network, Strip& hidden, const Guess& guess) {
  strips::gate(hidden, hidden);
  const auto output = [&](int row) {
    return guess.unit * strips::dot(hidden, network.rows()[row]);
  };
  const float lead = guess.lead + output(network.lead_output());
  return {lead,
          logistic(((kLogitPerSpread * lead) + output(network.share_output())) / guess.spread)};
}

// Adds some of the policy's inputs to `before`.
[[gnu::always_inline]] inline void add_inputs(const Network& network, const Strip& before,
                                              std::span<const Input> inputs, Strip& hidden) {
  const Strip* rows = &network.rows()[network.policy_input(0)];
  strips::Sum sum(before);
  for (const Input input : inputs) {
    assert(input.index < network.policy().inputs);
    sum.add(input.value, rows[input.index]);
  }
  sum.store(hidden);
}

// A game in C++ may have more actions under options that the model has never met.
inline int output_row(const Network& network, MoveInputs move) {
  return network.policy_output(std::min(move.output, network.policy().outputs - 1));
}

[[gnu::always_inline]] inline float logit(const Network& network, const Strip& of_position,
                                          const DescribedMoves& described, std::size_t move,
                                          Strip& hidden) {
  add_inputs(network, of_position, described.of_move(move), hidden);
  strips::gate(hidden, hidden);
  return strips::dot(hidden, network.rows()[output_row(network, described.moves[move])]);
}

// From logits to weights, of which the highest is 1.
inline void exponentiate(std::span<float> logits) {
  const float highest = std::ranges::max(logits);
  for (float& one : logits) one = exponential(one - highest);
}

}  // namespace playout::layers
