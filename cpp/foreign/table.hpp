// The private table of functions through which the engine reaches a user's rules.
// python/playout/_jit/game/entries.py makes it as machine code, and rules/_interpreter.py as
// Python.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>

#include "core/game.hpp"
#include "foreign/state.hpp"

namespace playout::foreign {

inline constexpr int kMostColumns = 31;

// What an action id stands for: its method, and a column for each name of a parameter.
struct Move {
  std::int32_t kind = 0;
  std::array<std::int32_t, kMostColumns> columns{};
};

// The rules' chance. Compiled code draws from `chance` itself, unless there is a `source`.
struct Draws {
  Chance chance;
  const std::function<int(int)>* source = nullptr;
  std::exception_ptr* failure = nullptr;  // for what the source throws

  // Negative if there is nothing to draw from, or if the source has thrown.
  std::int64_t below(std::int64_t count) noexcept;
};

enum class Entry : std::uint8_t {
  kSetup,    // it first shuffles the piles that start full
  kApply,    // `actions[0]` for `seat`
  kActs,     // returns the seats that are to act
  kLegal,    // writes a bit for each action
  kScore,    // writes a Standing
  kImagine,  // returns whether `seat` accepts the redeal
  kRate,     // writes a float for each of the actions
  kPlay,     // random moves to the end, drawn from a RandomMoves; only machine code has it
};
inline constexpr int kEntries = 8;

// A seat's move is drawn as by Rng(key, positions[seat & seat_mask]), which then goes on by `step`.
struct RandomMoves {
  std::uint64_t key;
  std::uint64_t seat_mask;
  std::uint64_t step;
  std::array<std::uint64_t, kMaxSeats> positions;
};

// An entry uses only some of these. Compiled rules know this layout.
struct Call {
  std::int64_t seat = 0;
  const Move* moves = nullptr;  // by action id
  const Action* actions = nullptr;
  std::int64_t count = 0;
  void* out = nullptr;
  Draws draws{};
};

// The rules as plain Python. It throws when they fail, so it also explains compiled ones.
class Interpreter {
 public:
  Interpreter() = default;
  virtual ~Interpreter() = default;
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  virtual std::int64_t call(Entry entry, State& state, Call& call) const = 0;
  // Throws an error of this kind: one of those that `playout check` reports.
  virtual void refuse(const std::string& kind, const std::string& problem) const = 0;
};

struct Table {
  using Function = std::int64_t (*)(State*, Call*);  // negative if it fails

  std::array<Function, kEntries> compiled{};  // all null for plain rules
  unsigned writers = 0;  // a bit for each entry that should only read, but has code that stores
  const Interpreter* interpreter = nullptr;

  Function operator[](Entry entry) const { return compiled[static_cast<int>(entry)]; }
};

}  // namespace playout::foreign
