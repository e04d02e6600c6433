// Below the root: a node for each view that comes up again and again, in which the seat that moves
// alone there learns which move is best.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/game.hpp"

namespace playout::guided {

struct Edge {
  Action action;
  float prior;      // those of a node add up to 1
  float merit = 0;  // the mean so far
  int results = 0;  // in that mean
  int tries = 0;    // with those that have no result yet

  void record(float result) { merit += (result - merit) / static_cast<float>(++results); }
};

struct Node {
  int visits = 0;
  std::vector<Edge> edges;  // best first; none until it is expanded

  // The highest upper confidence bound of the first `open` edges, as in PUCT (Rosin, 2011; Silver
  // et al., 2017). `spread` is that of the merits.
  Edge& pick(std::size_t open, float spread);
};

// Once it is full, a search goes on with the nodes that it has.
class Tree {
 public:
  static constexpr std::size_t kMostBytes = 32 << 20;
  static constexpr std::size_t kNodeBytes = 64;

  // Adds the node if it is new. Null if there is no room for that.
  Node* find(std::uint64_t key);
  // An edge with no result yet is expected to be worth `merit`.
  void expand(Node& node, const std::vector<Edge>& edges, float merit);

 private:
  std::unordered_map<std::uint64_t, Node> nodes_;
  std::size_t bytes_ = 0;
};

}  // namespace playout::guided
