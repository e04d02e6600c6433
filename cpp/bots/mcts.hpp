#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "core/hooks.hpp"
#include "search/playout_measures.hpp"
#include "search/search.hpp"

namespace playout {

template <Game G>
class MctsBot {
  using View = typename G::View;

 public:
  static constexpr std::string_view kName = "mcts";
  static constexpr std::string_view kSummary = "searches a tree of what each seat can know";
  static constexpr int kVersion = 1;
  static constexpr int kMostIterations = 10'000'000;
  static constexpr int kMostDepth = 10'000;
  static constexpr int kMostLeaves = 4096;

  static Options options() {
    int budget = 1000;
    if constexpr (SetsSearchBudget<G>) budget = Heuristic<G>::kSearchIterations;
    Options options{
        integer_option("iterations", budget, 1, kMostIterations, "games played for each move")};
    if constexpr (ReadsHabits<G>) {
      options.push_back(real_option("adapt", 0.2, 0, 1, "how far it counts on rivals' habits"));
    }
    options.push_back(needing_value(
        integer_option("depth", 2, 1, kMostDepth, "with a value: turns until it judges")));
    options.push_back(needing_value(
        integer_option("leaves", 32, 1, kMostLeaves, "with a value: positions gathered at once")));
    return options;
  }

  MctsBot(const G& game, const Reader& options, Valuation valuation = {})
      : game_(game),
        heuristic_(game),
        valuation_(std::move(valuation)),
        settings_{.iterations = options["iterations"].integer(1, kMostIterations)} {
    if constexpr (ReadsHabits<G>) settings_.adapt = options["adapt"].real(0, 1);
    if (!valuation_.is_given) return;
    settings_.depth = options["depth"].integer(1, kMostDepth);
    settings_.leaves_at_once = options["leaves"].integer(1, kMostLeaves);
  }

  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    const Purpose purpose = opinions == nullptr ? Purpose::kMove : Purpose::kMoveAloud;
    Search<G> search(game_, heuristic_, view, legal, settings_for(purpose), rng);
    think(search);
    if (opinions != nullptr) *opinions = search.advice();
    return search.choice();
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    Search<G> search(game_, heuristic_, view, legal, settings_for(Purpose::kAdvice), rng);
    think(search);
    return search.advice();
  }

  // Games are played to their end, since a value function tells no share of the win. Where seats
  // move at once, it takes a search to find what the rivals will do.
  Measures measure(const View& view, Actions legal, Actions moves, Rng& rng) const {
    if (count_of(game_.to_act(game_.sample(view, rng))) == 1) {
      const int worlds = std::max(kLeastWorlds, settings_.iterations / 2);
      return measure_by_playouts(game_, heuristic_, view, moves, worlds, rng);
    }
    const SearchSettings settings{.iterations = settings_.iterations,
                                  .adapt = settings_.adapt,
                                  .purpose = Purpose::kMoveAloud};
    Search<G> search(game_, heuristic_, view, legal, settings, rng);
    run_search(search, RolloutEvaluator<G>(game_, heuristic_));
    return measures_in(search.advice(), moves);
  }

  std::unique_ptr<Deliberation> deliberate(const View& view, Actions legal, Rng& rng,
                                           Purpose purpose) const {
    return std::make_unique<DeliberationOf<G, Search<G>>>(game_, heuristic_, view, legal,
                                                          settings_for(purpose), rng);
  }

 private:
  static constexpr int kLeastWorlds = 4;

  SearchSettings settings_for(Purpose purpose) const {
    SearchSettings settings = settings_;
    settings.purpose = purpose;
    return settings;
  }

  void think(Search<G>& search) const {
    if (valuation_.is_given) {
      think_through(search, native_evaluator(game_, heuristic_, valuation_));
    } else {
      run_search(search, RolloutEvaluator<G>(game_, heuristic_));
    }
  }

  const G& game_;
  Heuristic<G> heuristic_;
  Valuation valuation_;
  SearchSettings settings_;
};

}  // namespace playout
