#pragma once

#include <span>

#include "run/trajectory.hpp"
#include "support.hpp"

namespace playout::bindings {

// The arrays of `Moves` in the package, by name.
py::dict from_trajectories(std::span<const Trajectory> games);

}  // namespace playout::bindings
