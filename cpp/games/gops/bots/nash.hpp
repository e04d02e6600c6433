#pragma once

#include <memory>
#include <string_view>

#include "core/advice.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops {
namespace solver {
struct Solution;
}

class Nash {
 public:
  static constexpr std::string_view kName = "nash";
  static constexpr std::string_view kSummary =
      "plays perfectly (two players, one deal); past 10 cards it needs a saved solution";
  static constexpr int kVersion = 1;

  static Options options();
  // Solves the game or opens its solution. Throws InputError at once if it can do neither.
  Nash(const Game& game, const Reader& options);

  Action operator()(const View& view, Actions legal, Rng& rng) const;
  Advice advise(const View& view, Actions legal, Rng& rng) const;
  std::string_view objective() const;

 private:
  std::shared_ptr<const solver::Solution> solution_;
};

}  // namespace playout::gops
