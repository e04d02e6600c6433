// The calls of the rules, and what happens when one fails.
#include "foreign/game.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/guards.hpp"
#include "core/interrupt.hpp"
#include "foreign/lists.hpp"

namespace playout::foreign {
namespace {

constexpr int kMovesPerCheckpoint = 64;

int words_for(int actions) { return (actions + 63) / 64; }

}  // namespace

Game::Game(const GameInfo& info, const Reader& options)
    : definition_(&static_cast<const Definition&>(info)),
      layout_(std::make_shared<Layout>(*definition_, options)),
      players_(layout_->blank().players) {}

void Game::set_up(State& state, Draws& draws, const Rewind& rewind) const {
  layout_->fill_homes(state);
  Call call{.draws = draws};
  change(Entry::kSetup, state, call, rewind);
  layout_->end_transits(state);
  draws = call.draws;
  find_movers(state);
}

// A search lists the moves of seats that act at once before any is made. In a user's game, one
// seat's move may take away another's, and then the first that is left stands in for it.
void Game::move(State& state, int seat, Action action, Draws& draws, const Rewind& rewind) const {
  if (!has(state.to_act, seat)) return;
  if (has(state.awaited, seat) && !is_legal(state, seat, action)) {
    ActionList others;
    legal(state, seat, others);
    action = others[0];
  }
  Call call{
      .seat = seat, .moves = layout_->moves.data(), .actions = &action, .count = 1, .draws = draws};
  change(Entry::kApply, state, call, rewind);
  layout_->end_transits(state);
  draws = call.draws;
  const Seats others = state.to_act & ~bit(seat);
  state.awaited = (state.awaited | others) & ~bit(seat);
  state.length += others == 0;
  find_movers(state);
  if (++state.moves % kMovesPerCheckpoint == 0) checkpoint();
  if (state.moves >= definition_->max_moves && state.to_act != 0) {
    refuse(state, "endless",
           "the game has not ended after max_moves = " + std::to_string(definition_->max_moves) +
               " moves");
  }
}

void Game::find_movers(State& state) const { state.to_act = ask(Entry::kActs, state, {}); }

void Game::offer(const State& state, int seat, Offers& offers) const {
  ask(Entry::kLegal, state,
      {.seat = seat, .count = words_for(action_count()), .out = offers.data()});
}

void Game::legal(const State& state, int seat, ActionList& actions) const {
  Offers offers;
  offer(state, seat, offers);
  for (int word = 0; word < words_for(action_count()); ++word) {
    for (const int place : Members(offers[word])) actions.push_back((64 * word) + place);
  }
}

bool Game::is_legal(const State& state, int seat, Action action) const {
  Offers offers;
  offer(state, seat, offers);
  return has(offers[action / 64], action % 64);
}

Outcome Game::outcome(const State& state) const {
  Standing standing{};
  const Table& table = definition_->table;
  Call call{.out = &standing};
  if (state.to_act == 0 || table[Entry::kScore] == nullptr) {
    ask(Entry::kScore, state, call);
  } else if (State copy = state; table[Entry::kScore](&copy, &call) < 0) {
    rethrow_interruption();
    standing = {};  // some games cannot be scored before their end
  }
  return standing.outcome(state);
}

void Game::rate(const State& state, int seat, Actions actions, std::span<float> ratings) const {
  ask(Entry::kRate, state,
      {.seat = seat,
       .moves = layout_->moves.data(),
       .actions = actions.data(),
       .count = std::ssize(actions),
       .out = ratings.data()});
}

std::int64_t Game::change(Entry entry, State& state, Call& call, const Rewind& rewind) const {
  const Table::Function compiled = definition_->table[entry];
  if (compiled == nullptr) return interpret(entry, state, call);
  const State before = state;
  const Chance chance = call.draws.chance;
  const std::int64_t result = compiled(&state, &call);
  if (result >= 0) return result;
  state = before;
  call.draws.chance = chance;
  if (rewind) rewind();
  explain(entry, before, call);
}

// The state may be shared, so rules that try something out and undo it get a copy.
std::int64_t Game::ask(Entry entry, const State& state, Call call) const {
  const Table& table = definition_->table;
  if (table[entry] != nullptr && !has(table.writers, static_cast<int>(entry))) [[likely]] {
    const std::int64_t result =
        table[entry](const_cast<State*>(&state), &call);  // NOLINT(*-const-cast)
    if (result < 0) explain(entry, state, call);
    return result;
  }
  State copy = state;
  if (table[entry] == nullptr) return interpret(entry, copy, call);
  const std::int64_t result = table[entry](&copy, &call);
  if (result < 0 || std::memcmp(copy.at(0), state.at(0), definition_->known_offset) != 0) {
    explain(entry, state, call);
  }
  return result;
}

// It leaves the state as it was if it fails.
std::int64_t Game::interpret(Entry entry, State& state, Call& call) const {
  try {
    return definition_->table.interpreter->call(entry, state, call);
  } catch (const std::exception&) {
    fail(state, call.draws);
  }
}

void Game::explain(Entry entry, const State& before, Call call) const {
  rethrow_interruption();
  if (take_list_overflow()) {  // plain Python has no such limit, and might take all the memory
    refuse(before, "error",
           "the lists and sets of one call take more than the limit of " +
               std::to_string(kMostListBytes >> 20) + " MiB; look for one that grows without end");
  }
  State state = before;
  interpret(entry, state, call);
  refuse(before, "modes",
         "the compiled rules fail where plain Python does not; the usual causes are a number "
         "beyond 64 bits, and a variable that holds different types");
}

void Game::refuse(const State& state, const std::string& kind, const std::string& problem) const {
  try {
    definition_->table.interpreter->refuse(kind, problem);
  } catch (const std::exception&) {
    fail(state, {});
  }
  std::abort();
}

// For a `catch` block. A wrong script of chance is no fault of the rules.
void Game::fail(const State& state, const Draws& draws) const {
  if (draws.failure != nullptr && *draws.failure) std::rethrow_exception(*draws.failure);
  throw RulesFailure(std::current_exception(), write(state));
}

}  // namespace playout::foreign
