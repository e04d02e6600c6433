// A decision as a network's policy sees it: some inputs for the position, and a few for each move.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "learn/description.hpp"

namespace playout {

struct PolicyShape {
  int inputs = 0;
  int outputs = 0;

  bool operator==(const PolicyShape&) const = default;
};

// Its inputs end where the next move's begin, and those of the position end at the first move's.
struct MoveInputs {
  std::int32_t output;  // moves of one sort share a way from the hidden layer to their weights
  std::int32_t begin;
};

// A description that lives elsewhere. There is at least one move.
struct DescribedMoves {
  std::span<const Input> inputs;
  std::span<const MoveInputs> moves;

  std::span<const Input> of_position() const { return inputs.first(moves.front().begin); }
  std::span<const Input> of_move(std::size_t move) const {
    const std::size_t end = move + 1 < moves.size() ? moves[move + 1].begin : inputs.size();
    return inputs.first(end).subspan(moves[move].begin);
  }
};

class MoveDescription {
 public:
  operator DescribedMoves() const { return {{inputs_.get(), written_}, moves_}; }

 private:
  friend class MoveDescriber;

  std::span<Input> room_for(std::size_t inputs) {
    if (room_ < inputs)
      inputs_ = std::make_unique_for_overwrite<Input[]>(room_ = inputs);  // NOLINT(*-c-arrays)
    return {inputs_.get(), room_};
  }

  std::unique_ptr<Input[]> inputs_;  // NOLINT(*-c-arrays): a vector would zero them
  std::size_t room_ = 0;
  std::size_t written_ = 0;
  std::vector<MoveInputs> moves_;
};

// First the position, and then each move. A move must be described alike whichever others are.
class MoveDescriber : public InputWriter {
 public:
  static constexpr std::size_t kMostOfMove = 32;

  // Each kind of move has inputs of its own: `kinds` says at most how many.
  MoveDescriber(MoveDescription& description, std::size_t moves, std::span<const int> kinds = {})
      : InputWriter(description.room_for(Description::kMostInputs +
                                         (kinds.empty() ? 0 : moves * kMostOfMove))),
        description_(description),
        kinds_(kinds) {
    description.moves_.resize(moves);
    next_move_ = description.moves_.data();
    number(1);
  }

  void begin_move(int output, int kind = 0) {
    assert(taken_ <= end_of_kind_);
    if (of_position_ == 0) of_position_ = taken_;
    *next_move_++ = {output, written()};
    taken_ = first_of(kind);
    end_of_kind_ = kinds_.empty() ? taken_ : first_of(kind + 1);
  }

  PolicyShape finish(int outputs) {
    assert(taken_ <= end_of_kind_);
    if (of_position_ == 0) of_position_ = taken_;
    description_.written_ = written();
    return {static_cast<int>(first_of(static_cast<int>(kinds_.size()))), outputs};
  }

 private:
  std::ptrdiff_t first_of(int kind) const {
    std::ptrdiff_t first = of_position_;
    for (const int inputs : kinds_.first(kind)) first += inputs;
    return first;
  }

  MoveDescription& description_;
  std::span<const int> kinds_;
  MoveInputs* next_move_;
  std::ptrdiff_t of_position_ = 0;
  std::ptrdiff_t end_of_kind_ = PTRDIFF_MAX;
};

}  // namespace playout
