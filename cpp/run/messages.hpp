// The lines that a program is sent in its games. docs/contests.md has the protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "run/observation.hpp"

namespace playout {

std::string start_message(int seat);
std::string move_message(const Observation& seen, std::uint32_t seed,
                         std::optional<double> seconds);
std::string end_message(std::span<const int> scores, std::span<const int> ranks);

}  // namespace playout
