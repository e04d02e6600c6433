// The standings of the candidates that a search plays on, as it drops one after another.
#pragma once

#include <span>
#include <vector>

#include "guided/evidence.hpp"
#include "guided/lone_move.hpp"

namespace playout::guided {

class Race {
 public:
  // The first `runners` of the candidates take part. They must outlive it.
  Race(const Judge& judge, std::span<Candidate> candidates, std::size_t runners);

  std::size_t size() const { return evidence_.entries().size(); }  // of those still running
  std::span<const Moves> openings();                               // theirs, best first
  // Of those openings, in one world after another.
  void add(std::span<const BySeat> results, int seat);
  void drop_those_behind(float errors);  // by so many standard errors
  void keep(std::size_t most);
  // Puts the candidates in the order of the race, with the worths that it has found.
  void finish();

 private:
  float standing(const Evidence::Entry& entry) const;

  const Judge& judge_;
  std::span<Candidate> candidates_;
  Evidence evidence_;
  std::vector<Moves> openings_;
  std::vector<Candidate> dropped_;  // each with its distance from the best, in place of its worth
};

}  // namespace playout::guided
