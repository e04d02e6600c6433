// The models and the built-in bots that a user's machine code calls.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "core/guards.hpp"
#include "run/rows.hpp"

namespace playout {

// Made ready for one game. The code knows each by a number, and names these as it is entered.
struct Callees {
  EnginePtr engine;
  std::shared_ptr<const RowReader> reader;
  std::map<std::int64_t, Model> models;
  std::map<std::int64_t, std::shared_ptr<Bot>> bots;
};

// By name. python/playout/_jit/callees.py declares their signatures.
Addresses callee_functions();

}  // namespace playout
