// What training and models need of a game, with its types erased.
#pragma once

#include <memory>

#include "guided/guides.hpp"
#include "learn/efforts.hpp"
#include "learn/forward.hpp"
#include "search/any_game.hpp"

namespace playout {

// A game's features, for one thread.
class FeatureWriter : public guided::Guide {
 public:
  virtual int describe(const void* state, int seat, Description& description) = 0;
  virtual PolicyShape describe_moves(const void* state, int seat, Actions moves,
                                     MoveDescription& description) = 0;
  // Appends those of the legal moves that the policy is to be asked about.
  virtual void screen(const void* state, Actions legal, ActionList& kept) = 0;
};

class Learner {
 public:
  struct Facts {
    int version;  // of the features
    int inputs;
    int older_inputs;  // of the models that were made before the last ones were added
    PolicyShape policy;
    float point_worth;
    bool averages_seats;  // two seats that see everything estimate one number
    Efforts efforts;
  };

  Learner() = default;
  virtual ~Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  virtual const Facts& facts() const = 0;
  virtual std::shared_ptr<FeatureWriter> writer() const = 0;

  // Throws InputError unless the network can be used with these features.
  void check(const Network& network) const;
};

// The network must outlive each of these two. They may share a writer, and so what that remembers.
class ModelValue final : public guided::ValueGuide {
 public:
  ModelValue(const Learner& learner, const Network& network,
             std::shared_ptr<FeatureWriter> writer = {});

  void estimate(const void* state, int seat, Answer& answer) override;
  // It is good until the next call of either kind.
  Described describe(const void* state, int seat);

 private:
  Worth of_seat(const void* state, int seat);

  std::shared_ptr<FeatureWriter> writer_;
  Forward forward_;
};

// The network must have a policy.
class ModelPrior final : public guided::PriorGuide {
 public:
  ModelPrior(const Learner& learner, const Network& network,
             std::shared_ptr<FeatureWriter> writer = {});

  void weigh(const void* state, int seat, Actions legal, std::span<float> weights) override;
  DescribedMoves describe(const void* state, int seat, Actions moves);

 private:
  const Network& network_;
  std::shared_ptr<FeatureWriter> writer_;
  MoveDescription description_;
};

}  // namespace playout
