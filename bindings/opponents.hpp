// The opponents of a training. Each is an `Opponent` of python/playout/learn/_opponents.py.
#pragma once

#include <vector>

#include "engine.hpp"
#include "learn/opponent.hpp"

namespace playout::bindings {

// The objects must outlive the result.
std::vector<Opponent> opponents_in(const Loaded& game, const std::vector<py::object>& given);
int games_at_once(const std::vector<std::vector<py::object>>& by_game);

}  // namespace playout::bindings
