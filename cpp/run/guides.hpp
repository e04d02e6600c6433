// The value, the prior and the rollout that a bot is given, in each of their forms.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include "guided/guides.hpp"
#include "run/position.hpp"

namespace playout {

// A function that lives outside the engine, and answers the bot's Deliberations.
struct Outside {};

struct Model {
  std::shared_ptr<const Learner> learner;
  std::shared_ptr<const Network> network;
};

// Machine code of the user's own. It may write to the view and the actions. It returns how many
// weights it has written, at most kMaxActions, or 0 if it fails.
struct CompiledPrior {
  std::int32_t (*function)(void* view, Action* legal, std::int32_t count, double* weights,
                           const void* options);
  const void* options;
  FieldSet reads;
};

struct GivenGuides {
  std::variant<std::monostate, Outside, Model, CompiledValue> value{};
  std::variant<std::monostate, Outside, Model, CompiledPrior> prior{};
  std::variant<std::monostate, Outside, std::shared_ptr<const Bot>> rollout{};

  bool has_value() const { return value.index() != 0; }
  bool is_empty() const { return value.index() + prior.index() + rollout.index() == 0; }

  // For one decision. The engine and these must outlive them.
  guided::Guides for_one_thread(const Engine& engine) const;
};

}  // namespace playout
