#pragma once

#include <string_view>

#include "core/hooks.hpp"
#include "search/search.hpp"

namespace playout {

template <Game G>
class MctsBot {
 public:
  static constexpr std::string_view kName = "mcts";
  static constexpr std::string_view kSummary = "searches a tree of what each seat can know";
  static constexpr int kVersion = 1;
  static constexpr int kMostIterations = 10'000'000;

  static Options options() {
    int budget = 1000;
    if constexpr (SetsSearchBudget<G>) budget = Heuristic<G>::kSearchIterations;
    Options options{
        integer_option("iterations", budget, 1, kMostIterations, "games played for each move")};
    if constexpr (ReadsHabits<G>) {
      options.push_back(real_option("adapt", 0.2, 0, 1, "how far it counts on rivals' habits"));
    }
    return options;
  }

  MctsBot(const G& game, const Reader& options)
      : game_(game),
        heuristic_(game),
        settings_{.iterations = options["iterations"].integer(1, kMostIterations)} {
    if constexpr (ReadsHabits<G>) settings_.adapt = options["adapt"].real(0, 1);
  }

  Action operator()(const typename G::View& view, Actions legal, Rng& rng) const {
    if (legal.size() == 1) return legal.front();
    Search<G> search(game_, heuristic_, view, legal, settings_, rng);
    return run_search(search, RolloutEvaluator<G>(game_, heuristic_)).choice;
  }

 private:
  const G& game_;
  Heuristic<G> heuristic_;
  SearchSettings settings_;
};

}  // namespace playout
