#include "run/judging.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace playout {

Judging::Judging(const Engine& engine, const Bot& judge, std::span<const PlayedMove> moves,
                 int width, int threads)
    : engine_(engine),
      judge_(judge),
      moves_(moves),
      width_(width),
      threads_(engine.info().useful_threads(threads)) {
  if (width <= kPlayed || width > kMaxWidth) throw InputError("there is no such width");
}

// Calls `visit(row, view, legal)` for each move that was not forced.
void Judging::for_each_choice(const auto& visit) const {
  parallel_for(moves_.size(), threads_, 512, [&](int, std::uint64_t begin, std::uint64_t end) {
    Storage view(engine_.info().view_size);
    for (std::uint64_t row = begin; row < end; ++row) {
      ActionList legal;
      engine_.legal(moves_[row].state, moves_[row].seat, legal);
      if (legal.size() == 1) continue;
      engine_.observe(moves_[row].state, moves_[row].seat, view.at());
      visit(row, view.at(), Actions(legal));
    }
  });
}

void Judging::choose(std::span<Action> candidates) const {
  assert(candidates.size() == moves_.size() * width_);
  std::ranges::fill(candidates, kNoAction);
  for (std::size_t row = 0; row < moves_.size(); ++row) {
    std::fill_n(&candidates[row * width_], kPlayed + 1, moves_[row].action);
  }
  for_each_choice([&](std::size_t row, const void* view, Actions legal) {
    const std::span<Action> own = candidates.subspan(row * width_, width_);
    Rng rng = rng_to_choose(moves_[row]);
    Advice opinions;
    own[kChosen] = width_ == kPlayed + 1
                       ? judge_.choose(view, moves_[row].seat, legal, rng)
                       : judge_.choose_aloud(view, moves_[row].seat, legal, rng, opinions);
    for (std::size_t filled = kPlayed + 1; const Opinion& opinion : opinions) {
      if (filled < width_ && !contains(own, opinion.action)) own[filled++] = opinion.action;
    }
  });
}

void Judging::measure(Method method, std::span<const Action> candidates, int rounds,
                      std::span<Measure> measures) const {
  assert(candidates.size() == moves_.size() * width_ && measures.size() == candidates.size());
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  std::ranges::fill(measures, Measure{kUnknown, kUnknown});
  for_each_choice([&](std::size_t row, const void* view, Actions legal) {
    const Actions own = candidates.subspan(row * width_, width_);
    SmallList<Action, kMaxWidth> distinct;
    for (const Action action : own) {
      if (action == kNoAction || contains(distinct, action)) continue;
      if (!contains(legal, action)) throw InputError("a candidate is not legal");
      distinct.push_back(action);
    }
    if (distinct.empty()) return;
    Measures means(distinct.size());
    for (int round = 0; round < rounds; ++round) {
      Rng rng(moves_[row].key, kJudgeOrigin + ((round + 1) * kDecisionStep));
      const Measures found = (judge_.*method)(view, moves_[row].seat, legal, distinct, rng);
      if (found.empty()) return;
      for (std::size_t place = 0; Measure& mean : means) {
        mean.win_share += found[place].win_share / rounds;
        mean.variance += found[place++].variance / rounds / rounds;
      }
    }
    for (std::size_t place = 0; place < width_; ++place) {
      if (own[place] == kNoAction) continue;
      const auto index = std::ranges::find(distinct, own[place]) - distinct.begin();
      measures[(row * width_) + place] = means[index];
    }
  });
}

}  // namespace playout
