#pragma once

#include <memory>

#include "run/guides.hpp"

namespace playout {

// A bot whose questions the model answers, as a value function outside the engine would. So it
// plays the same games.
std::shared_ptr<Bot> answered_by(Model model, std::shared_ptr<const Bot> asker);

}  // namespace playout
