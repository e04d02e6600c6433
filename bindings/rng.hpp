#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/random.hpp"
#include "run/observation.hpp"
#include "support.hpp"

namespace playout::bindings {

// The generators of a batch's rows: each call draws once in every row.
struct BatchRng {
  std::vector<Rng> rows;
  std::vector<std::int64_t> deals;
  // What the bot was shown in a row, while it is still to move there. Such a view needs no check.
  std::function<std::optional<Observation>(std::size_t row)> shown{};
};

// Refuses anything else with a message that says how to make one.
Rng& rng_of(py::handle object);

}  // namespace playout::bindings
