// A judge's opinion of moves that were played. It is shown only the mover's view. It first chooses
// a move of its own, and then measures that and the played one with other random numbers: the
// samples that make a move look best also flatter it.
#pragma once

#include <cstdint>
#include <span>

#include "run/engine.hpp"

namespace playout {

struct PlayedMove {
  const void* state;  // before it
  int seat;
  Action action;
  std::uint64_t key;  // of the judge's random numbers
};

// Each move has a row of `width` candidates: the judge's choice, the move that was played, and then
// others that the judge likes, or kNoAction.
class Judging {
 public:
  using Method = decltype(&Bot::measure);  // or Bot::play_out

  static constexpr int kChosen = 0;
  static constexpr int kPlayed = 1;
  static constexpr int kMaxWidth = 16;

  Judging(const Engine& engine, const Bot& judge, std::span<const PlayedMove> moves, int width,
          int threads);

  // Where the judge fails, its choice is kNoAction.
  void choose(std::span<Action> candidates) const;
  // Averages the rounds, of which each has random numbers of its own. A move that was forced, or
  // that the judge cannot measure by this method, gets NaN.
  void measure(Method method, std::span<const Action> candidates, int rounds,
               std::span<Measure> measures) const;

  static Rng rng_to_choose(const PlayedMove& move) { return {move.key, kJudgeOrigin}; }

 private:
  void for_each_choice(const auto& visit) const;

  const Engine& engine_;
  const Bot& judge_;
  std::span<const PlayedMove> moves_;
  std::size_t width_;
  int threads_;
};

}  // namespace playout
