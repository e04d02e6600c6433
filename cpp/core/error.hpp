#pragma once

#include <stdexcept>
#include <string>

namespace playout {

// A caller's mistake. The message names the cause and, where there are any, the valid choices.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& message) : std::invalid_argument(message) {}
};

}  // namespace playout
