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

  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    const Purpose purpose = opinions == nullptr ? Purpose::kMove : Purpose::kMoveAloud;
    Search<G> search(game_, heuristic_, view, legal, settings_for(purpose), rng);
    const Action choice = search.run().choice;
    if (opinions != nullptr) *opinions = search.advice();
    return choice;
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    Search<G> search(game_, heuristic_, view, legal, settings_for(Purpose::kAdvice), rng);
    search.run();
    return search.advice();
  }

  // Where seats move at once, it takes a search to find what the rivals will do.
  Measures measure(const View& view, Actions legal, Actions moves, Rng& rng) const {
    if (count_of(game_.to_act(game_.sample(view, rng))) == 1) {
      const int worlds = std::max(kLeastWorlds, settings_.iterations / 2);
      return measure_by_playouts(game_, heuristic_, view, moves, worlds, rng);
    }
    Search<G> search(game_, heuristic_, view, legal, settings_for(Purpose::kMoveAloud), rng);
    search.run();
    return measures_in(search.advice(), moves);
  }

 private:
  static constexpr int kLeastWorlds = 4;

  SearchSettings settings_for(Purpose purpose) const {
    SearchSettings settings = settings_;
    settings.purpose = purpose;
    return settings;
  }

  const G& game_;
  Heuristic<G> heuristic_;
  SearchSettings settings_;
};

}  // namespace playout
