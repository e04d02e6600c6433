#pragma once

#include <string_view>

#include "bots/learned.hpp"
#include "learn/playoff.hpp"
#include "learn/second_round.hpp"

namespace playout {

template <Game G>
class ExpertSearch {
 public:
  static constexpr int kMostPositions = 100'000'000;
  static constexpr int kMostDepth = 1000;

  static Options options() {
    return {integer_option("positions", Features<G>::kSearchPositions, 1, kMostPositions,
                           "positions that the model judges for each move"),
            integer_option("depth", Features<G>::kSearchDepth, 1, kMostDepth,
                           "turns that it plays on, when it moves alone")};
  }

  explicit ExpertSearch(const Reader& options)
      : settings_{options["positions"].integer(1, kMostPositions),
                  options["depth"].integer(1, kMostDepth)} {}

  static Advice exact_advice([[maybe_unused]] const Heuristic<G>& heuristic,
                             [[maybe_unused]] Appraiser<G>& appraiser,
                             [[maybe_unused]] const typename G::View& view,
                             [[maybe_unused]] Actions legal) {
    if constexpr (SolvesEndings<G>) {
      return heuristic.exact_advice(view, legal, [&](const typename G::State& state, int seat) {
        return double{appraiser(state, seat).share};
      });
    } else {
      return {};
    }
  }

  void refine(const G& game, Mover<G>& mover, const typename G::View& view, Candidates& judged,
              Rng& rng) const {
    Playoff<G>(game, mover, view, settings_).refine(judged, rng);
  }

  void remeasure(const G& game, Mover<G>& mover, const typename G::View& view,
                 const Candidates& judged, int width, Advice& advice, Rng& rng) const {
    Playoff<G>(game, mover, view, settings_).remeasure(judged, width, advice, rng);
  }

  PlayoffSettings settings() const { return settings_; }

  void appraise(const G& game, Mover<G>& mover, JointMove<G>& root, Rng& rng) const {
    if (!appraise_by_second_round(game, mover, root, settings_.positions, rng)) root.appraise(rng);
  }

 private:
  PlayoffSettings settings_;
};

template <Game G>
struct ExpertBot : NetworkBot<G, ExpertSearch<G>> {
  static constexpr std::string_view kName = "expert";
  static constexpr std::string_view kSummary = "searches with a trained model";
  static constexpr int kVersion = SolvesEndings<G> ? 2 : 1;  // only its endings have changed

  using NetworkBot<G, ExpertSearch<G>>::NetworkBot;
};

}  // namespace playout
