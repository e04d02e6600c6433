// A bot that a network is trained against, in any form.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "search/questions.hpp"

namespace playout {

struct Opponent {
  struct Question : MoveQuestion {
    std::int64_t game;
  };

  // For any thread, if the engine can call the bot. It gives kNoAction if the bot fails.
  std::function<Action(const void* state, int seat, Rng rng)> inside;
  // These two are for the thread that began the training. This one writes a legal move for each
  // question, or throws.
  std::function<void(std::span<const Question>)> ask;
  std::function<void(std::int64_t game, const void* state)> finish;  // only if it remembers
  // It is then asked about the real moves of each game alone, in their order.
  bool remembers = false;
};

}  // namespace playout
