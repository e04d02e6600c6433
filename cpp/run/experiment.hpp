// The games of a batch under the conditions of a balance study, and their census.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "run/tension.hpp"

namespace playout {

class Experiment {
 public:
  struct Conditions {
    double slips = 0;     // the chance that a move is replaced by a random one
    int first_moves = 0;  // which alone may slip
    int patience = 0;     // moves, after which a game has stalled, and all are replaced
    // By action, if not empty: it is kept from the table's first bot, while that has any other.
    std::vector<bool> withheld;
    std::vector<int> kinds;  // by action; without them, it counts only the games that stall
    std::optional<Model> judge;
    std::uint64_t judged_deals = 0;  // it judges those below this number
  };

  struct Game {
    int row;
    std::uint64_t deal;
    void* state;
    SeatStreams& streams;
    const Lineup& lineup;
  };

  Experiment(EnginePtr engine, Conditions conditions, int rows);

  void start(int row) { moves_[row].clear(); }
  // Leaves the legal actions that are on offer to this bot of the table. True if they are fewer.
  bool narrow(int bot, ActionList& actions) const;
  // False, with nothing changed, unless the action is legal. But a bot may not know how to do
  // without an action, so where one was withheld, a random move takes the place of a wrong one.
  bool submit(const Game& game, int seat, Action action);
  // As Engine::advance. It may be called from threads that are numbered below those prepared for.
  int advance(const Game& game, int thread);
  void prepare(int threads);
  Census take_census();  // of the games that have ended since it was last taken

 private:
  struct Counters {
    explicit Counters(std::size_t view_size) : view(view_size) {}

    Storage view;
    Census census;
    std::optional<UsageCounter> usage;
    std::optional<FavouriteCounter> favourites;
  };

  Counters& counters_of(int thread);
  Action ask(const Game& game, int seat, Actions offered, bool is_narrowed, void* view) const;
  CountedMove play(const Game& game, int seat, Actions offered, Action wanted);
  void count(const Game& game, Counters& counters, bool has_usage) const;
  template <class Visit>
  void retrace(const Game& game, const Visit& before_move) const;

  EnginePtr engine_;
  Conditions conditions_;
  std::vector<std::vector<CountedMove>> moves_;      // by row
  std::vector<std::unique_ptr<Counters>> counters_;  // by thread
};

}  // namespace playout
