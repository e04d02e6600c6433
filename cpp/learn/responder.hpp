// The mover of a game in which the network has one seat, and opponents have the others.
#pragma once

#include <array>
#include <span>

#include "learn/mover.hpp"
#include "learn/opponent.hpp"

namespace playout {

struct Rivals {
  int learner = 0;
  std::array<const Opponent*, kMaxSeats> by_seat{};
};

Rivals draw_rivals(std::span<const Opponent> opponents, int players, std::uint64_t key);

class Responder final : public Mover {
 public:
  Responder(const AnyGame& game, const Learner& learner, const Network& network,
            const Rivals& rivals);

  Seats learners() const override { return bit(seat_); }
  bool may_branch() const override { return may_branch_; }
  void begin_stretch() override { decisions_ = {}; }
  guided::Task step(void* state, SharedStream& stream, int stray_at,
                    std::vector<MoveLesson>* lessons, Step& step) override;

 private:
  guided::Task play_rivals_turn(void* state, Chance& chance, Step& step);
  guided::Task move_rival(void* state, int seat, Chance& chance, Step& step, guided::Moves& made);
  guided::Task move_by_policy(void* state, SharedStream& stream, bool strays,
                              std::vector<MoveLesson>* lessons, Step& step);
  guided::Task judge_moves(const void* state, bool in_hindsight, Rng& rng);
  void teach_merits(const void* state, std::vector<MoveLesson>& lessons);

  int seat_;
  bool may_branch_;
  std::array<int, kMaxSeats>
      decisions_{};  // of each rival in this stretch, so that twins draw alike
};

}  // namespace playout
