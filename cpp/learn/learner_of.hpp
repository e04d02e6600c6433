// A game's Learner, for hot files.
#pragma once

#include <memory>

#include "learn/learner.hpp"
#include "learn/view_features.hpp"

namespace playout {

// Features may spare the policy the moves that are plainly worse than others. They keep at least
// one.
template <class G>
concept ScreensMoves = requires(Features<G> features, const typename G::State state, Actions legal,
                                ActionList kept) { features.screen(state, legal, kept); };

template <Game G>
class LearnerOf final : public Learner {
  using State = typename G::State;

 public:
  explicit LearnerOf(const G& game) : game_(game) {  // NOLINT(modernize-pass-by-value)
    Chance deal;
    const State start = game_.start(deal);
    Writer writer(features_);
    Description position;
    MoveDescription moves;
    facts_ = {
        .version = Features<G>::kVersion,
        .inputs = writer.describe(&start, 0, position),
        .older_inputs = older_inputs(),
        .policy = writer.describe_moves(&start, 0, {}, moves),
        .point_worth = features_.point_worth(),
        .averages_seats = !HasFeatures<G> && !may_have_secrets(game_) && game_.players() == 2,
        .efforts = Features<G>::kEfforts,
    };
  }

  const Facts& facts() const override { return facts_; }
  std::shared_ptr<FeatureWriter> writer() const override {
    return std::make_shared<Writer>(features_);
  }

 private:
  static constexpr int older_inputs() {
    if constexpr (requires { Features<G>::kOlderInputs; }) return Features<G>::kOlderInputs;
    return 0;
  }

  class Writer final : public FeatureWriter {
   public:
    explicit Writer(const Features<G>& features) : features_(features) {}

    int describe(const void* state, int seat, Description& description) override {
      return features_.describe(*static_cast<const State*>(state), seat, description);
    }
    PolicyShape describe_moves(const void* state, int seat, Actions moves,
                               MoveDescription& description) override {
      return features_.describe_moves(*static_cast<const State*>(state), seat, moves, description);
    }
    void screen([[maybe_unused]] const void* state, Actions legal, ActionList& kept) override {
      if constexpr (ScreensMoves<G>) {
        features_.screen(*static_cast<const State*>(state), legal, kept);
      } else {
        for (const Action action : legal) kept.push_back(action);
      }
    }

   private:
    Features<G> features_;
  };

  G game_;
  Features<G> features_{game_};
  Facts facts_{};
};

}  // namespace playout
