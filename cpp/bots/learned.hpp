#pragma once

#include <cassert>
#include <memory>
#include <optional>
#include <string_view>

#include "learn/mover.hpp"
#include "learn/opinions.hpp"
#include "learn/playoff.hpp"
#include "search/value_function.hpp"

namespace playout {

struct NoSearch {
  static Options options() { return {}; }
  NoSearch() = default;
  explicit NoSearch(const Reader& /*options*/) {}

  static PlayoffSettings settings() { return {.positions = 1, .depth = 2}; }  // only to measure
  static Advice exact_advice(const auto&... /*position*/) { return {}; }
  static void refine(const auto&... /*first_opinions*/) {}
  static void remeasure(const auto&... /*advice*/) {}
  static void appraise(const auto& /*game*/, auto& /*mover*/, auto& root, Rng& rng) {
    root.appraise(rng);
  }
};

// What `learned` and `expert` have in common. `Search` may improve on the network's first opinion.
template <Game G, class Search>
class NetworkBot {
  using State = typename G::State;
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
    return think(search_, view, legal, rng, opinions, false);
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    Advice advice;
    think(search_, view, legal, rng, &advice, true);
    add_the_rest(advice, legal);
    return advice;
  }

  // The errors of a network make a move look best, so each is played on before it is judged again.
  Measures measure(const View& view, Actions legal, Actions moves, Rng& rng) const {
    const State state = game_.sample(view, rng);
    if (count_of(joint_movers(game_, state)) > 1)
      return measures_in(advise(view, legal, rng), moves);
    Mover<G> mover(game_, heuristic_, features_, *network_);
    return Playoff<G>(game_, mover, view, search_.settings()).measure(moves, width_, rng);
  }

  // A search for each move would take too long, so all seats do without, except in endings.
  Measures play_out(const View& view, Actions legal, Actions moves, Rng& rng) const {
    Appraiser<G> appraiser(game_, features_, *network_);
    const Advice ending = Search::exact_advice(heuristic_, appraiser, view, legal);
    if (!ending.empty() && is_exact(ending.front().win_share)) return measures_in(ending, moves);
    const auto start = World<G>::sample(game_, view, rng);
    PairedShares shares(moves.size());
    for (std::size_t move = 0; move < moves.size(); ++move) {
      World<G> world = start;
      world.apply(game_, view.seat, moves[move]);
      rollout(game_, world.state, QuickPolicy{*this}, world.stream);
      shares.add(move, game_.outcome(world.state).share(view.seat) / double{kWholeWin});
    }
    return shares.measures();
  }

 private:
  static constexpr int kIterations = 400;  // of the solver of a joint move

  struct QuickPolicy {
    static constexpr bool kMayStop = false;
    const NetworkBot& bot;

    Action operator()(const State& state, int seat, Rng& rng) const {
      checkpoint();
      // However much a move draws, the next one gets the same numbers after each measured move.
      Rng own(rng.new_key(), kJudgeOrigin);
      ActionList legal;
      bot.game_.legal(state, seat, legal);
      if (legal.size() == 1) return legal[0];
      View view;
      write_view(bot.game_, state, seat, view);
      return bot.think(NoSearch(), view, legal, own, nullptr, false);
    }
  };

  static bool is_exact(const std::optional<Figure>& figure) {
    return figure && figure->basis == Figure::Basis::kExact;
  }

  Action think(const auto& search, const View& view, Actions legal, Rng& rng, Advice* opinions,
               bool measures) const {
    Mover<G> mover(game_, heuristic_, features_, *network_);
    if (const Advice ending = Search::exact_advice(heuristic_, mover.appraiser, view, legal);
        !ending.empty()) {
      if (opinions != nullptr) *opinions = ending;
      return draw_from(ending, rng);
    }
    const State state = game_.sample(view, rng);
    if (count_of(joint_movers(game_, state)) == 1) {
      Candidates judged;
      mover.lone.judge(state, view.seat, legal, width_, rng, judged);
      search.refine(game_, mover, view, judged, rng);
      if (opinions != nullptr) *opinions = opinions_of(judged);
      if (measures) search.remeasure(game_, mover, view, judged, width_, *opinions, rng);
      return judged[0].action;
    }
    JointMove<G> root(game_, heuristic_, mover.appraiser);
    root.set_out(state, rng, view.seat, legal);
    search.appraise(game_, mover, root, rng);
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

template <Game G>
struct LearnedBot : NetworkBot<G, NoSearch> {
  static constexpr std::string_view kName = "learned";
  static constexpr std::string_view kSummary =
      "plays the move that a trained model likes best, with no search";
  static constexpr int kVersion = 1;

  using NetworkBot<G, NoSearch>::NetworkBot;
};

}  // namespace playout
