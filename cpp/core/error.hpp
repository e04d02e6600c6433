#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/value.hpp"

namespace playout {

// A caller's mistake. The message names the cause and, where there are any, the valid choices.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& message) : std::invalid_argument(message) {}
};

// The rules of a user's own game have failed. Whoever knows more of where adds that on the way up.
struct RulesFailure : std::exception {
  struct Deal {
    std::uint64_t seed;
    std::uint64_t index;
    std::uint32_t rotation;
  };

  RulesFailure(std::exception_ptr cause, Value position)
      : cause(std::move(cause)), position(std::move(position)) {}

  std::exception_ptr cause;  // Python's account of it
  Value position;            // before the call
  std::optional<Deal> deal;
};

}  // namespace playout
