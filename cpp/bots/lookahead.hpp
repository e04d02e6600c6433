#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "search/deliberation.hpp"
#include "search/lookahead.hpp"
#include "search/playout_measures.hpp"

namespace playout {

template <Game G>
class LookaheadBot {
  using View = typename G::View;

 public:
  static constexpr std::string_view kName = "lookahead";
  static constexpr std::string_view kSummary =
      "tries each move, and keeps the one of the best value when its turn is over";
  static constexpr int kVersion = 1;
  static constexpr int kMostWorlds = 1'000'000;

  static Options options() {
    return {integer_option("worlds", 1, 1, kMostWorlds, "guesses at hidden cards and luck"),
            integer_option("width", kMaxActions, 1, kMaxActions, "the most moves that it tries")};
  }

  LookaheadBot(const G& game, const Reader& options, std::optional<CompiledValue> value = {})
      : game_(game),
        heuristic_(game),
        value_(std::move(value)),
        settings_{options["worlds"].integer(1, kMostWorlds),
                  options["width"].integer(1, kMaxActions)} {}

  Action operator()(const View& view, Actions legal, Rng& rng, Advice* opinions = nullptr) const {
    if (legal.size() == 1) return forced(legal.front(), opinions);
    Lookahead<G> lookahead(game_, heuristic_, view, legal, settings_, rng);
    think(lookahead);
    if (opinions != nullptr) *opinions = lookahead.advice();
    return lookahead.choice();
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    Lookahead<G> lookahead(game_, heuristic_, view, legal, settings_, rng);
    think(lookahead);
    return lookahead.advice();
  }

  // Games are played to their end, since a value function tells no share of the win.
  Measures measure(const View& view, Actions /*legal*/, Actions moves, Rng& rng) const {
    return measure_by_playouts(game_, heuristic_, view, moves, kMeasuredWorlds, rng);
  }

  std::unique_ptr<Deliberation> deliberate(const View& view, Actions legal, Rng& rng) const {
    LookaheadSettings settings = settings_;
    settings.leaves_at_once = kLeavesAtOnce;
    return std::make_unique<DeferredLookahead<G>>(game_, heuristic_, view, legal, settings, rng);
  }

 private:
  static constexpr int kLeavesAtOnce = 2048;
  static constexpr int kMeasuredWorlds = 32;

  [[gnu::flatten, gnu::noinline]] void think(Lookahead<G>& lookahead) const {
    think_through(lookahead, HorizonEvaluator<G, NativeJudge<G>>{
                                 game_, heuristic_, {game_, value_ ? &*value_ : nullptr}});
  }

  const G& game_;
  Heuristic<G> heuristic_;
  std::optional<CompiledValue> value_;
  LookaheadSettings settings_;
};

}  // namespace playout
