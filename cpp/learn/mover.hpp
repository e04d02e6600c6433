// Plays a game on as `learned` does, a step at a time, and notes what its policy should learn. A
// step is a joint move, or a seat's whole turn. In a game that cannot stop before its luck, it is
// one decision of that turn.
#pragma once

#include <vector>

#include "core/storage.hpp"
#include "guided/joint_move.hpp"
#include "guided/lone_move.hpp"
#include "learn/descent.hpp"
#include "learn/learner.hpp"

namespace playout {

struct Step {
  // The one that begins in this state.
  Step(const AnyGame& game, const void* state)
      : after(game.traits().state_size), during(after), movers(game.to_act(state)) {
    game.copy(state, during.at());
  }

  Storage after;   // before the luck that follows, if the game can stop there
  Storage during;  // at one of its decisions
  Seats movers;
  guided::BySeat expected{};  // by each mover, when it last chose
  Worth forgone{};            // by straying
  int decisions = 0;          // that offered a choice
};

// For one thread. All that it is given must outlive it.
class Mover {
 public:
  static constexpr int kNever = -1;

  // `rivals` has a rollout guide and its questions, if the network does not move for all seats.
  Mover(const AnyGame& game, const Learner& learner, const Network& network,
        guided::Guides rivals = {});
  virtual ~Mover() = default;
  Mover(const Mover&) = delete;
  Mover& operator=(const Mover&) = delete;

  virtual Seats learners() const { return first_bits(game_.players()); }
  // Whether a game may be taken back, and played on in another way.
  virtual bool may_branch() const { return true; }
  virtual void begin_stretch() {}
  // At the decision numbered `stray_at`, it plays another move than its best. `lessons` may be
  // null. The arguments must outlive the task.
  virtual guided::Task step(void* state, SharedStream& stream, int stray_at,
                            std::vector<MoveLesson>* lessons, Step& step);
  Worth worth(const void* state, int seat);
  Described describe(const void* state, int seat) { return value_->describe(state, seat); }
  guided::Judge& judge() { return judge_; }

 protected:
  void apply(void* state, const guided::Moves& moves, Chance& chance, Step& step) const;

  const AnyGame& game_;
  ModelValue* value_ = nullptr;  // these two belong to the judge
  ModelPrior* prior_ = nullptr;
  guided::Judge judge_;
  guided::Effort effort_;
  guided::LoneMove lone_{judge_};
  guided::Arena arena_;

 private:
  guided::Guides with_model(guided::Guides guides, const Learner& learner, const Network& network);
  void move_alone(void* state, SharedStream& stream, int stray_at, Step& step);
  void move_at_once(void* state, SharedStream& stream, bool strays, Step& step);
  const std::vector<guided::Candidate>& candidates(const void* state, int seat, Rng& rng);
  Action mix_alone(const void* state, int seat, Rng& rng, Step& step);
  void teach(const void* state, int seat, Actions moves, std::vector<float> weights);

  guided::JointMove joint_{judge_};
  std::vector<MoveLesson>* lessons_ = nullptr;
};

}  // namespace playout
