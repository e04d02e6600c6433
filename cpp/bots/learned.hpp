#pragma once

#include <cassert>
#include <memory>
#include <string_view>

#include "learn/mover.hpp"
#include "learn/opinions.hpp"
#include "learn/playoff.hpp"
#include "search/value_function.hpp"

namespace playout {

// What `learned` and `expert` have in common. `Search` may improve on the network's first opinion.
template <Game G, class Search>
class NetworkBot {
  using View = typename G::View;

 public:
  static constexpr bool kNeedsModel = true;

  static Options options() {
    Options options = Search::options();
    options.push_back(integer_option("width", Features<G>::kWidth, 1, kMostShortlisted,
                                     "the most moves that it tries, when it moves alone"));
    return options;
  }

  NetworkBot(const G& game, const Reader& options, const Valuation& valuation = {})
      : game_(game),
        heuristic_(game),
        features_(game),
        network_(valuation.network),
        width_(options["width"].integer(1, kMostShortlisted)),
        search_(options) {
    if (network_ == nullptr) throw InputError("this bot needs a model");
  }

  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    return think(view, legal, rng, opinions, false);
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    Advice advice;
    think(view, legal, rng, &advice, true);
    add_the_rest(advice, legal);
    return advice;
  }

  // The errors of a network make a move look best, so each is played on before it is judged again.
  Measures measure(const View& view, Actions legal, Actions moves, Rng& rng) const {
    const typename G::State state = game_.sample(view, rng);
    if (count_of(game_.to_act(state)) > 1) return measures_in(advise(view, legal, rng), moves);
    Mover<G> mover(game_, heuristic_, features_, *network_);
    return Playoff<G>(game_, mover, view, search_.settings()).measure(moves, width_, rng);
  }

 private:
  static constexpr int kIterations = 400;  // of the solver of a joint move

  Action think(const View& view, Actions legal, Rng& rng, Advice* opinions, bool measures) const {
    if (const Advice exact = Search::exact_advice(heuristic_, view, legal); !exact.empty()) {
      if (opinions != nullptr) *opinions = exact;
      return draw_from(exact, rng);
    }
    Mover<G> mover(game_, heuristic_, features_, *network_);
    const typename G::State state = game_.sample(view, rng);
    if (count_of(game_.to_act(state)) == 1) {
      Candidates judged;
      mover.lone.judge(state, view.seat, legal, width_, rng, judged);
      search_.refine(game_, mover, view, judged, rng);
      if (opinions != nullptr) *opinions = opinions_of(judged);
      if (measures) search_.remeasure(game_, mover, view, judged, *opinions, rng);
      return judged[0].action;
    }
    JointMove<G> root(game_, heuristic_, mover.appraiser);
    root.set_out(state, rng, view.seat, legal);
    search_.appraise(game_, mover, root, rng);
    root.solve(kIterations);
    if (opinions != nullptr) *opinions = opinions_of(root, view.seat);
    return root.draw(view.seat, rng);
  }

  const G& game_;
  Heuristic<G> heuristic_;
  Features<G> features_;
  std::shared_ptr<const Network> network_;
  int width_;
  Search search_;
};

struct NoSearch {
  static Options options() { return {}; }
  explicit NoSearch(const Reader& /*options*/) {}

  static PlayoffSettings settings() { return {.positions = 1, .depth = 2}; }  // only to measure
  static Advice exact_advice(const auto&... /*position*/) { return {}; }
  static void refine(const auto&... /*first_opinions*/) {}
  static void remeasure(const auto&... /*advice*/) {}
  static void appraise(const auto& /*game*/, auto& /*mover*/, auto& root, Rng& rng) {
    root.appraise(rng);
  }
};

template <Game G>
struct LearnedBot : NetworkBot<G, NoSearch> {
  static constexpr std::string_view kName = "learned";
  static constexpr std::string_view kSummary =
      "plays the move that a trained model likes best, with no search";
  static constexpr int kVersion = 1;

  using NetworkBot<G, NoSearch>::NetworkBot;
};

}  // namespace playout
