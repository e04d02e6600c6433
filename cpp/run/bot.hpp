// Bots with their types erased.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "core/hooks.hpp"
#include "search/deliberation.hpp"

namespace playout {

// Machine code of the user's own. It may write to its arguments, and may return anything.
// run/compiled.hpp says what must lie before the view.
using BotFunction = Action (*)(void* view, Action* legal, std::int32_t count, Rng* rng,
                               const void* options);

struct CompiledMove {
  BotFunction function;
  const void* options;
  FieldSet reads;
  bool reads_legal;
};

// Each takes the view of `seat`, and some of its legal actions, in ascending order.
class Bot {
 public:
  explicit Bot(PolicyId policy, bool moves_in_place = false)
      : policy_(policy), moves_in_place_(moves_in_place) {}
  explicit Bot(CompiledMove compiled) : compiled_(std::move(compiled)) {}
  virtual ~Bot() = default;
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  // kNoAction if one of its guides fails. The answer of a bot that is not built in must be
  // checked.
  virtual Action choose(const void* view, int seat, Actions legal, Rng& rng) const = 0;
  // The same move. To an empty list, it adds what it thought of the moves that it might have made.
  virtual Action choose_aloud(const void* view, int seat, Actions legal, Rng& rng,
                              Advice& /*opinions*/) const {
    return choose(view, seat, legal, rng);
  }
  // Only if it `moves_in_place`. See MovesInPlace.
  virtual Action choose_in(const void* /*state*/, int /*seat*/, Rng& /*rng*/,
                           Advice* /*opinions*/) const {
    return kNoAction;
  }
  // Empty if it has no opinions, or if one of its guides fails.
  virtual Advice advise(const void* /*view*/, int /*seat*/, Actions /*legal*/, Rng& /*rng*/) const {
    return {};
  }
  // Empty if it cannot tell win shares. See MeasuresMoves.
  virtual Measures measure(const void* /*view*/, int /*seat*/, Actions /*legal*/, Actions /*moves*/,
                           Rng& /*rng*/) const {
    return {};
  }
  // For a review's worst moves: as `measure`, but by one game that it plays to the end after each.
  // Empty unless it is both strong and quick, or its advice is all that it measures by.
  virtual Measures play_out(const void* /*view*/, int /*seat*/, Actions /*legal*/,
                            Actions /*moves*/, Rng& /*rng*/) const {
    return {};
  }
  // Null unless it takes guides. The bot and the arguments must outlive the result.
  virtual std::unique_ptr<Deliberation> deliberate(const void* /*view*/, int /*seat*/,
                                                   Actions /*legal*/, Rng& /*rng*/,
                                                   Purpose /*purpose*/) const {
    return nullptr;
  }

  // "win" or "points", if it is made to play for one of them.
  virtual std::string_view objective() const { return {}; }

  PolicyId policy() const { return policy_; }
  bool moves_in_place() const { return moves_in_place_; }
  const CompiledMove* compiled() const { return compiled_ ? &*compiled_ : nullptr; }

 private:
  PolicyId policy_ = kUnknownPolicy;
  bool moves_in_place_ = false;
  std::optional<CompiledMove> compiled_;
};

}  // namespace playout
