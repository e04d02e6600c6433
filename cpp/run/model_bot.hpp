// Built-in bots that are given a model as their value function.
#pragma once

#include <memory>
#include <string_view>

#include "run/engine.hpp"

namespace playout {

// Throws InputError unless the network fits the game's features.
std::shared_ptr<const Learner> learner_for(const Engine& engine, const Network& network);

std::shared_ptr<Bot> bot_with_model(const Engine& engine, const BotInfo& bot, const Reader& options,
                                    std::shared_ptr<const Network> network);

}  // namespace playout
