#pragma once

#include <algorithm>
#include <string_view>

#include "core/hooks.hpp"
#include "search/playout_measures.hpp"
#include "search/search.hpp"

namespace playout {

// With a value, a prior or a rollout, run/guided_bots.cpp plays in its place.
template <Game G>
class MctsBot {
  using View = typename G::View;

 public:
  static constexpr std::string_view kName = "mcts";
  static constexpr std::string_view kSummary = "searches a tree of what each seat can know";
  static constexpr int kVersion = 1;
  static constexpr int kMostIterations = 10'000'000;

  static Options options() {
    Options options{integer_option("iterations", usual_iterations(), 1, kMostIterations,
                                   "games played for each move")};
    if constexpr (ReadsHabits<G>) {
      options.push_back(real_option("adapt", 0.2, 0, 1, "how far it counts on rivals' habits"));
    }
    options.push_back(Budget::seconds_option());
    return options;
  }

  MctsBot(const G& game, const Reader& options)
      : game_(game),
        heuristic_(game),
        budget_(Budget::of(options["iterations"].integer(1, kMostIterations), usual_iterations(),
                           options)) {
    if constexpr (ReadsHabits<G>) adapt_ = options["adapt"].real(0, 1);
  }

  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    const Purpose purpose = opinions == nullptr ? Purpose::kMove : Purpose::kMoveAloud;
    Search<G> search(game_, heuristic_, view, legal, settings_for(purpose, view, rng), rng);
    const Action choice = search.run().choice;
    if (opinions != nullptr) *opinions = search.advice();
    return choice;
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    Search<G> search(game_, heuristic_, view, legal, settings_for(Purpose::kAdvice, view, rng),
                     rng);
    search.run();
    return search.advice();
  }

  // Where seats move at once, it takes a search to find what the rivals will do.
  Measures measure(const View& view, Actions legal, Actions moves, Rng& rng) const {
    if (count_of(game_.to_act(game_.sample(view, rng))) == 1) {
      const int worlds = std::max(kLeastWorlds, budget_.count / 2);
      return measure_by_playouts(game_, heuristic_, view, moves, worlds, rng);
    }
    Search<G> search(game_, heuristic_, view, legal, settings_for(Purpose::kMoveAloud, view, rng),
                     rng);
    search.run();
    return measures_in(search.advice(), moves);
  }

 private:
  static constexpr int kLeastWorlds = 4;
  static constexpr int kProbes = 2;

  static constexpr int usual_iterations() {
    if constexpr (SetsSearchBudget<G>) return Heuristic<G>::kSearchIterations;
    return 1000;
  }

  // Under a clock, a few games on a copy of the generator tell about how many iterations will fit.
  SearchSettings settings_for(Purpose purpose, const View& view, Rng rng) const {
    const Deadline deadline = Deadline::of_move(budget_.seconds);
    const int most = budget_.most();
    SearchSettings settings{most, adapt_, purpose, deadline};
    if (!deadline.is_set()) return settings;
    for (int probe = 0; probe < kProbes; ++probe) {
      Leaf<G> leaf;
      leaf.world = World<G>::sample(game_, view, rng);
      leaf.seats = bit(view.seat);
      RolloutEvaluator<G>(game_, heuristic_).evaluate({&leaf, 1});
    }
    settings.expected = std::max(1, static_cast<int>(deadline.roughly_affordable(kProbes, most)));
    return settings;
  }

  const G& game_;
  Heuristic<G> heuristic_;
  Budget budget_;
  double adapt_ = 0;
};

}  // namespace playout
