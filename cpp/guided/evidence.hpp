// What sweeps have shown of some openings, weighed against the first opinion of them.
#pragma once

#include <span>
#include <vector>

#include "guided/judge.hpp"

namespace playout::guided {

// Lines are noisy, and the first opinion has errors of its own. How large each is shows in the
// lines: their noise in how they differ from world to world, and those errors in how far their
// means lie from the first opinion, beyond that noise. Each then counts by its precision, which is
// the estimator of James and Stein (1961). So a few lines cannot spoil a good first opinion, and a
// poor one cannot outweigh many.
class Evidence {
 public:
  struct Entry {
    int opening;
    Worth first;
    Worth mean{};   // of its lines
    Worth worth{};  // all things considered
  };

  Evidence(const Judge& judge, std::span<const Worth> first_opinions);

  // Those that are still in the running. The caller may sort them, and drop some.
  std::vector<Entry>& entries() { return entries_; }
  const std::vector<Entry>& entries() const { return entries_; }
  // Of those entries, in one world after another.
  void add(std::span<const BySeat> results, int seat);
  // Works out each entry's `worth`.
  void weigh();

  int worlds() const { return worlds_; }
  float error() const;  // the standard error of the distance between two entries' merits

 private:
  double noise() const { return noise_squares_ / noise_count_; }  // the variance of one line

  const Judge& judge_;
  std::vector<Entry> entries_;
  int worlds_ = 0;
  double noise_squares_ = 0;
  double noise_count_ = 0;
};

}  // namespace playout::guided
