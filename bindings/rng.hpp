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
};

// Refuses anything else with a message that says how to make one.
Rng& rng_of(py::handle object);

}  // namespace playout::bindings
