#pragma once

#include <string_view>

#include "core/hooks.hpp"

namespace playout {

struct RandomBot {
  static constexpr std::string_view kName = "random";
  static constexpr std::string_view kSummary = "picks uniformly among the legal actions";
  static constexpr int kVersion = 1;
  static constexpr PolicyId kPolicy = kUniformPolicy;

  static Options options() { return {}; }
  RandomBot(const auto& /*game*/, const Reader& /*options*/) {}

  Action operator()(const auto& /*view*/, Actions legal, Rng& rng) const {
    return legal[rng.below(legal.size())];
  }
};

}  // namespace playout
