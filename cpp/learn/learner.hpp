// What training and models need of a game, with its types erased.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "learn/descent.hpp"
#include "search/value_function.hpp"

namespace playout {

// A network that it is given must have its number of inputs.
class Learner {
 public:
  Learner() = default;
  virtual ~Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  virtual int inputs() const = 0;
  virtual int features_version() const = 0;
  virtual void appraise(const Network& network, std::span<const Viewpoint> questions,
                        std::span<Worth> worths) const = 0;
  virtual void self_play(const Network& network, std::uint64_t key,
                         std::vector<Lesson>& lessons) const = 0;
};

}  // namespace playout
