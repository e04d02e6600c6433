// The solution file: a header, then each layer from the last round back, as little-endian doubles
// and a checksum. It only ever grows, so an unfinished one is good up to its last whole layer.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "games/gops/solver/file.hpp"
#include "games/gops/solver/induction.hpp"
#include "games/gops/solver/plan.hpp"

namespace playout::gops::solver {

inline constexpr int kFormatVersion = 1;

// Where the layer with this many cards starts. One past the last layer is the size of the file.
std::uint64_t layer_offset(const Plan& plan, int cards);
std::uint64_t file_size(const Plan& plan);

void write_header(const File& file, const Problem& problem);
// Throws InputError, which says what is wrong with the file.
Problem read_header(const File& file);

using Checksum = std::uint64_t;
Checksum checksum(std::span<const double> values, Checksum seed);

// A layer is written and read, and its checksum chained, in pieces of this many values.
inline constexpr std::uint64_t kPiece = 1 << 17;

void write_layer(const File& file, const Plan& plan, int cards, const ReadValues& read);
// Shows each piece to `visit`. False if the layer is cut short or fails its checksum.
bool read_layer(const File& file, const Plan& plan, int cards,
                const std::function<void(std::span<const double>)>& visit);
// The number of layers before the first that is cut short or fails its checksum.
int count_sound_layers(const File& file, const Plan& plan);

}  // namespace playout::gops::solver
