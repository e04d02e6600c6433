// Rows of masks, with a byte for each action. Few of the bytes are set, and most rows are long.
#pragma once

#include <cstdint>
#include <span>

#include "core/cpu_path.hpp"
#include "core/random.hpp"

namespace playout {

// Draws one of the set columns in each row, by that row's generator, as far as the first row that
// has none. Returns the number of rows done.
template <int Number>
std::size_t draw_columns(OnPath<Number> path, const std::uint8_t* cells, std::size_t width,
                         std::span<Rng> rngs, std::int64_t* columns);

}  // namespace playout
