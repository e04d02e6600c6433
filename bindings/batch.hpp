#pragma once

#include <functional>

#include "run/batch.hpp"
#include "support.hpp"

namespace playout::bindings {

// The games of a Python `GameBatch`. It throws while another thread plays them.
GameBatch& games_of(py::handle batch);
// Runs `work` without the GIL, and keeps other threads away from the batch meanwhile.
void play_alone(py::handle batch, const std::function<void()>& work);

}  // namespace playout::bindings
