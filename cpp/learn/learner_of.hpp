// A game's Learner, for hot files.
#pragma once

#include <cassert>

#include "learn/learner.hpp"
#include "learn/self_play.hpp"

namespace playout {

template <Game G>
class LearnerOf final : public Learner {
 public:
  explicit LearnerOf(const G& game) : game_(game) {}  // NOLINT(modernize-pass-by-value)

  int inputs() const override {
    Chance deal;
    Description description;
    return Features<G>(features_).describe(game_.start(deal), 0, description);
  }

  int features_version() const override { return Features<G>::kVersion; }

  void appraise(const Network& network, std::span<const Viewpoint> questions,
                std::span<Worth> worths) const override {
    assert(questions.size() == worths.size());
    Appraiser<G> appraiser(game_, features_, network);
    for (int index = 0; const auto [state, seat] : questions) {
      worths[index++] = appraiser(*static_cast<const typename G::State*>(state), seat);
    }
  }

  void self_play(const Network& network, std::uint64_t key,
                 std::vector<Lesson>& lessons) const override {
    Mover<G> mover(game_, heuristic_, features_, network);
    SelfPlay<G>(game_, mover, key).play(lessons);
  }

 private:
  G game_;
  Heuristic<G> heuristic_{game_};
  Features<G> features_{game_};
};

}  // namespace playout
