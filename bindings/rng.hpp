#pragma once

#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "support.hpp"

namespace playout::bindings {

// The generators of a batch's rows: each call draws once in every row.
struct BatchRng {
  std::vector<Rng> rows;
  std::vector<std::int64_t> deals;
  // The games that the bot is to move in, if there are any. Their own views need no check.
  py::object batch{};
  py::object batch_rows{};
};

// Refuses anything else with a message that says how to make one.
Rng& rng_of(py::handle object);

}  // namespace playout::bindings
