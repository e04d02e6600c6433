#include "run/position.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace playout {

std::vector<Action> legal_actions(const Engine& engine, const void* state, int seat) {
  ActionList actions;
  if (has(engine.to_act(state), seat)) engine.legal(state, seat, actions);
  return {actions.begin(), actions.end()};
}

void require_legal(const Engine& engine, Actions legal, int seat, Action action) {
  if (contains(legal, action)) return;
  const bool exists = action >= 0 && action < engine.action_count();
  throw InputError("action " +
                   (exists ? describe_actions(engine, {&action, 1}) : std::to_string(action)) +
                   " is not legal for seat " + std::to_string(seat) + "; the legal actions are " +
                   describe_actions(engine, legal));
}

std::string describe_actions(const Engine& engine, Actions actions) {
  constexpr std::size_t kShown = 16;
  std::string text;
  for (const Action action : actions.first(std::min(actions.size(), kShown))) {
    if (!text.empty()) text += ", ";
    text += std::to_string(action) + " (" + engine.action_name(action) + ")";
  }
  if (actions.size() > kShown) text += " and " + std::to_string(actions.size() - kShown) + " more";
  return actions.empty() ? "none" : text;
}

Position::Position(EnginePtr engine)
    : engine_(std::move(engine)), state_(engine_->info().state_size) {}

Position::Position(EnginePtr engine, const Chance& chance) : Position(std::move(engine)) {
  chance_ = chance;
  engine_->start(state_.at(), chance_);
}

Position::Position(EnginePtr engine, const Chance& chance, const Reader& position)
    : Position(std::move(engine)) {
  chance_ = chance;
  engine_->read(position, chance_, state_.at());
}

Position Position::with_chance(const Chance& chance) const {
  Position copy = *this;
  copy.chance_ = chance;
  return copy;
}

void Position::require_seat(int seat) const {
  if (seat >= 0 && seat < engine_->players()) return;
  throw InputError("there is no seat " + std::to_string(seat) + "; the seats are 0 to " +
                   std::to_string(engine_->players() - 1));
}

std::vector<Action> Position::legal(int seat) const {
  require_seat(seat);
  return legal_actions(*engine_, state(), seat);
}

void Position::apply(int seat, Action action, std::vector<int> script) {
  Tape tape(chance_, std::move(script));
  apply(seat, action, tape);
}

void Position::apply(int seat, Action action, Tape& tape) {
  const std::vector<Action> actions = legal(seat);
  if (actions.empty()) {
    std::string waiting;
    for (const int other : Members(engine_->to_act(state()))) {
      waiting += (waiting.empty() ? "to act: seat " : ", seat ") + std::to_string(other);
    }
    throw InputError("seat " + std::to_string(seat) + " is not to act; " +
                     (waiting.empty() ? "the game is over" : waiting));
  }
  require_legal(*engine_, actions, seat, action);
  Storage next = state_;  // a tape may throw halfway through the move
  engine_->apply(next.at(), seat, action, tape);
  state_ = std::move(next);
  chance_ = tape.chance();
}

std::vector<Position> Position::follow(const EnginePtr& engine, const Position* start,
                                       const std::vector<Move>& moves, Tape& tape) {
  Position position = start != nullptr ? *start : Position(engine);
  if (start == nullptr) engine->start(position.state_.at(), tape);
  position.chance_ = tape.chance();
  std::vector<Position> positions{position};
  for (const auto& [seat, action] : moves) {
    try {
      position.apply(seat, action, tape);
    } catch (const InputError& error) {
      throw InputError("move " + std::to_string(positions.size()) + ": " + error.what());
    }
    positions.push_back(position);
  }
  return positions;
}

const void* state_to_start_from(const std::optional<Position>& from, const Engine& engine) {
  if (!from) return nullptr;
  if (&from->engine() != &engine) throw InputError("the position is of another game");
  return from->state();
}

}  // namespace playout
