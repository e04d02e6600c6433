// Random games, many at a time. One game alone mostly waits after a mispredicted branch: is there
// another pattern, is it a take or a build, is the hand too full? Here each such answer only puts
// the game into a queue, and each step of the rules runs over its whole queue.
#include <array>
#include <memory>
#include <utility>

#include "games/copenhagen/kernels/kernels.hpp"

namespace playout::copenhagen {

class Queues {
 public:
  Queues(const Game& game, const RandomGames& games, Columns& columns,
         const Endings<State>& endings)
      : game_(game),
        games_(games),
        columns_(columns),
        endings_(endings),
        seat_mask_(games.share_a_stream ? 0 : ~0),
        step_(games.share_a_stream ? kDrawStep : kDecisionStep) {}

  [[gnu::flatten]] void play() {
    Queue playing;
    for (Lane& lane : lanes_) playing.push_if(begin_next(lane), &lane);
    while (!playing.empty()) {
      find_builds(playing);
      Queue taking;
      Queue building;
      for (Lane* lane : playing) {
        const int sets = takes(*lane->mover).size;
        const int rank = draw(*lane, sets + lane->builds.size());
        const bool builds = rank >= sets;
        lane->move = rank - (builds ? sets : 0);
        taking.push_if(!builds, lane);
        building.push_if(builds, lane);
      }
      take(taking);
      build(building);
    }
  }

 private:
  static constexpr int kGamesAtOnce = 32;  // few enough to stay in the nearest caches

  struct Lane : RandomGame {
    Player* mover;
    std::uint64_t* decision;  // the mover's
    Prospects prospects;
    int move;  // its rank among the takes or the builds, and then a build's id
    int row;
    Builds builds;
  };

  class Queue {
   public:
    void push_if(bool belongs, Lane* lane) {
      lanes_[size_] = lane;
      size_ += belongs;
    }

    void keep_those(const auto& stays) {
      std::size_t kept = 0;
      for (Lane* lane : *this) {
        lanes_[kept] = lane;
        kept += stays(*lane);
      }
      size_ = kept;
    }

    bool empty() const { return size_ == 0; }
    Lane* const* begin() const { return lanes_.data(); }
    Lane* const* end() const { return lanes_.data() + size_; }

   private:
    std::size_t size_ = 0;
    std::array<Lane*, kGamesAtOnce> lanes_;
  };

  // False if no game is left for the lane.
  [[gnu::noinline]] bool begin_next(Lane& lane) {
    if (next_row_ == games_.count) return false;
    lane.row = next_row_++;
    games_.begin(lane.row, lane);
    finish_turn(lane);
    return true;
  }

  [[gnu::noinline]] bool replace_ended(Lane& lane) {
    do {
      columns_.set(lane.row, game_.outcome(lane.state), game_.players());
      if (endings_) endings_(lane.row, lane.state);
      if (!begin_next(lane)) return false;
    } while (lane.state.phase == Phase::kOver);
    return true;
  }

  void find_builds(Queue& playing) {
    Queue searching;
    playing.keep_those([&](Lane& lane) {
      State& state = lane.state;
      if (state.phase == Phase::kOver && !replace_ended(lane)) return false;
      lane.mover = &state.players[state.mover];
      lane.decision = &lane.decisions[state.mover & seat_mask_];
      lane.prospects = {*lane.mover, state.supply.patterns()};
      lane.builds.clear();
      searching.push_if(lane.prospects.patterns != 0, &lane);
      return true;
    });
    while (!searching.empty()) {
      searching.keep_those([](Lane& lane) {
        lane.builds.add_first(lane.prospects, lane.mover->facade);
        return lane.prospects.patterns != 0;
      });
    }
  }

  void take(const Queue& taking) const {
    Queue keeping;
    Queue discarding;
    for (Lane* lane : taking) {
      Player& player = *lane->mover;
      game_.take(lane->state, player, kTakeOf[takes(player).actions[lane->move]], lane->chance);
      const bool discards = game_.must_discard(player);
      keeping.push_if(!discards, lane);
      discarding.push_if(discards, lane);
    }
    for (Lane* lane : keeping) go_on(*lane, Game::ask_second_action(lane->state, *lane->mover));
    for (Lane* lane : discarding) {
      discard(*lane);
      go_on(*lane, Game::ask_second_action(lane->state, *lane->mover));
    }
  }

  void discard(Lane& lane) const {
    Player& player = *lane.mover;
    survey_if_due(lane.state, player);
    Counts kept = player.hand;
    for (int cards = kept.total(); cards > game_.hand_limit(); --cards) {
      Pile colours(kept.at_least(1));
      kept -= colours.draw(draw(lane, colours.size(), colours.size() > 1));
    }
    Game::give_up(lane.state, player, player.hand - kept);
  }

  void build(const Queue& building) const {
    for (Lane* lane : building) lane->move = lane->builds[lane->move];
    for (Lane* lane : building) {
      go_on(*lane, game_.build(lane->state, *lane->mover, placement_of(lane->move)));
    }
  }

  void go_on(Lane& lane, bool asks) const {
    asks ? finish_turn(lane) : game_.end_turn(lane.state, lane.chance);
  }

  // By the ordinary rules.
  [[gnu::flatten, gnu::noinline]] void finish_turn(Lane& lane) const {
    State& state = lane.state;
    while (state.phase != Phase::kTurn && state.phase != Phase::kOver) {
      std::uint64_t& decision = lane.decisions[state.mover & seat_mask_];
      Rng rng(lane.chance.key, std::exchange(decision, decision + step_));
      game_.apply(state, state.mover, game_.random_action(state, state.mover, rng), lane.chance);
    }
  }

  int draw(Lane& lane, int count, bool is_a_decision = true) const {
    Rng rng(lane.chance.key, *lane.decision);
    *lane.decision += step_ * is_a_decision;
    return static_cast<int>(rng.below(count));
  }

  const Game game_;
  const RandomGames& games_;
  Columns& columns_;
  const Endings<State>& endings_;
  int seat_mask_;
  std::uint64_t step_;
  int next_row_ = 0;
  std::array<Lane, kGamesAtOnce> lanes_;
};

void play_in_queues(const Game& game, const RandomGames& games, Columns& columns,
                    const Endings<State>& endings) {
  std::make_unique<Queues>(game, games, columns, endings)->play();
}

}  // namespace playout::copenhagen
