// A search among the moves that a network likes best. Each is played on for a few turns by the
// network, in the same worlds and under the same luck. As in search/sequential_halving.hpp, each
// stage gets an equal part of the budget and drops the worse half.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/advice.hpp"
#include "core/interrupt.hpp"
#include "learn/mover.hpp"
#include "learn/opinions.hpp"

namespace playout {

struct PlayoffSettings {
  int positions;  // that the network may be asked about
  int depth;      // turns after the seat's own
};

template <Game G>
class Playoff {
 public:
  Playoff(const G& game, Mover<G>& mover, const typename G::View& view, PlayoffSettings settings)
      : game_(game), mover_(mover), view_(view), settings_(settings) {}

  // Puts the candidates in a new order, with new worths. `judged` has the best first.
  void refine(Candidates& judged, Rng& rng) {
    const float least = judged[0].merit - kHopeless;
    for (const Candidate& one : judged) {
      if (one.merit < least || std::ssize(runners_) == kMostCandidates) break;
      runners_.push_back({one, one.merit * kPriorWorlds, {}});
    }
    if (runners_.size() == 1) return;
    for (std::size_t live = runners_.size(); live > 1; live = (live + 1) / 2) {
      run_stage(std::span(runners_).first(live), rng);
    }
    report(judged);
  }

  // The lines that make a move look best also flatter it, so the first few moves are measured
  // again, in new worlds and with a new budget. The others keep their distance from the first.
  void remeasure(const Candidates& judged, int width, Advice& advice, Rng& rng) {
    const int measured = std::min(judged.size(), kMostCandidates);
    std::array<Average, kMostCandidates> shares{};
    std::array<Average, kMostCandidates> leads{};
    const std::int64_t enough = mover_.appraiser.positions() + settings_.positions;
    for (int worlds = 0; worlds < kLeastWorlds || mover_.appraiser.positions() < enough; ++worlds) {
      const auto world = World<G>::sample(game_, view_, rng);
      for (int place = 0; place < measured; ++place) {
        const Worth worth = play_line(world, judged[place].action, first_width(width));
        shares[place].add(worth.share);
        leads[place].add(worth.lead);
      }
      checkpoint();
    }
    const Worth first{static_cast<float>(leads[0].mean), static_cast<float>(shares[0].mean)};
    for (int place = 0; place < judged.size(); ++place) {
      Opinion& one = advice[place];
      one =
          opinion_of(one.action, one.probability, first + (judged[place].worth - judged[0].worth));
      if (place >= measured) continue;
      one.win_share = {Figure::Basis::kFreshEstimates, shares[place]};
      one.lead = {Figure::Basis::kFreshEstimates, leads[place]};
    }
  }

  Measures measure(Actions moves, int width, Rng& rng) {
    PairedShares shares(moves.size());
    const std::int64_t enough = std::ssize(moves) * settings_.positions / 2;
    for (int worlds = 0; worlds < kLeastPairs || mover_.appraiser.positions() < enough; ++worlds) {
      const auto world = World<G>::sample(game_, view_, rng);
      for (std::size_t move = 0; move < moves.size(); ++move) {
        const Worth worth = play_line(world, moves[move], first_width(width));
        shares.add(move, std::clamp(worth.share, 0.0F, 1.0F));
      }
      checkpoint();
    }
    return shares.measures();
  }

 private:
  static constexpr int kLeastPairs = 4;
  static constexpr int kPositionsForWidth = 1000;
  static constexpr int kLeastWorlds = 32;
  static constexpr int kMostCandidates = 8;
  static constexpr float kHopeless = 0.12F;  // less merit than the best
  static constexpr float kPriorWorlds = 8;   // that the first opinion counts as
  static constexpr int kLineWidth = 6;

  struct Runner {
    Candidate first_opinion;
    float merit;  // summed over the worlds
    std::vector<Worth> lines;
  };

  // A narrow line misses long turns that win at once, and then blames the wrong move. So if the
  // budget allows, a measured move's turn and the next are played with all `width`.
  int first_width(int width) const {
    return settings_.positions >= kPositionsForWidth ? width : kLineWidth;
  }

  void run_stage(std::span<Runner> live, Rng& rng) {
    const std::int64_t used = mover_.appraiser.positions();
    const auto stages = static_cast<int>(std::bit_width(live.size() - 1));
    const std::int64_t enough = used + ((settings_.positions - used) / stages);
    while (mover_.appraiser.positions() < enough) {
      const auto world = World<G>::sample(game_, view_, rng);
      for (Runner& runner : live) {
        runner.lines.push_back(play_line(world, runner.first_opinion.action));
        runner.merit += mover_.appraiser.merit(runner.lines.back());
      }
      checkpoint();
    }
    std::ranges::sort(live, [](const Runner& one, const Runner& other) {
      return one.merit != other.merit ? one.merit > other.merit
                                      : has_more_merit(one.first_opinion, other.first_opinion);
    });
  }

  Worth play_line(World<G> world, Action action, int width = kLineWidth) {
    Horizon turn(game_, world.state, 1);
    world.apply(game_, view_.seat, action);
    const bool is_midway = StopsBeforeLuck<G> && !turn.is_reached(game_, world.state);
    Step<G> step;
    for (int steps = settings_.depth + is_midway; steps > 0; --steps) {
      if (game_.to_act(world.state) == 0) return mover_.appraiser(world.state, view_.seat);
      mover_.step(world, steps >= settings_.depth ? width : kLineWidth, step);
    }
    return mover_.appraiser(step.after, view_.seat);
  }

  // A move that was dropped has met fewer worlds, so it is placed by its distance from the best in
  // just those. A move that did not run keeps its distance from the first opinion of the best.
  void report(Candidates& judged) const {
    const Runner& best = runners_.front();
    const auto mean = [](const Runner& runner, std::size_t worlds) {
      Worth sum = runner.first_opinion.worth * kPriorWorlds;
      for (const Worth line : std::span(runner.lines).first(worlds)) sum = sum + line;
      return sum * (1 / (static_cast<float>(worlds) + kPriorWorlds));
    };
    const Worth of_best = mean(best, best.lines.size());
    for (std::size_t place = 0; Candidate& one : judged) {
      Worth distance = one.worth - best.first_opinion.worth;
      if (place < runners_.size()) {
        const Runner& runner = runners_[place++];
        one = runner.first_opinion;
        distance = mean(runner, runner.lines.size()) - mean(best, runner.lines.size());
      }
      one.worth = of_best + distance;
      one.worth.share = std::clamp(one.worth.share, 0.0F, 1.0F);
    }
  }

  const G& game_;
  Mover<G>& mover_;
  const typename G::View& view_;
  PlayoffSettings settings_;
  std::vector<Runner> runners_;  // the later one was dropped, the earlier it stands
};

}  // namespace playout
