// The memory of one search: a node for each information set that it has met, found by a key.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

#include "core/game.hpp"

namespace playout {

struct Edge {
  Action action = 0;
  int visits = 0;
  float mean_reward = 0;
  float prior = 0;   // for a seat that moves alone: the rating less the best one, as a reward
  float regret = 0;  // for seats that move at once; never negative
  int proof = 0;     // 1 if the move is known to win, and -1 if it is known to lose

  void record(float reward) {
    mean_reward += (reward - mean_reward) / static_cast<float>(++visits);
  }
};

using Edges = std::span<Edge>;

struct Node {
  std::uint64_t key = 0;
  int visits = 0;
  int first_edge : 24 = 0;
  unsigned edges : 8 = 0;  // none until it is expanded
};

// It holds at most 40 MiB. Once it is full, a search goes on with the nodes that it has.
class Tree {
 public:
  static constexpr int kWidest = 255;  // edges of a node

  explicit Tree(int iterations)
      : slots_(std::bit_ceil(std::min(2U * (iterations + kMaxSeats), kMostSlots))),
        room_(slots_.size() * 3 / 4) {}

  // Adds the node if it is new. Null if there is no room for that.
  Node* find(std::uint64_t key) {
    key |= 1;  // 0 marks a free slot
    for (std::size_t slot = key >> 32;; ++slot) {
      Node& node = slots_[slot & (slots_.size() - 1)];
      if (node.key == key) return &node;
      if (node.key != 0) continue;
      if (room_ == 0) return nullptr;
      --room_;
      node.key = key;
      return &node;
    }
  }

  bool can_expand() const { return edges_.size() + kWidest <= kMostEdges; }

  void expand(Node& node, std::span<const Edge> edges) {
    assert(node.edges == 0 && !edges.empty() && edges.size() <= kWidest && can_expand());
    node.first_edge = static_cast<int>(edges_.size());
    node.edges = edges.size();
    edges_.insert(edges_.end(), edges.begin(), edges.end());
  }

  // They move when a node is expanded.
  Edges edges(const Node& node) { return Edges(edges_).subspan(node.first_edge, node.edges); }

 private:
  static constexpr unsigned kMostSlots = 1 << 20;
  static constexpr unsigned kMostEdges = 1 << 20;

  std::vector<Node> slots_;
  std::vector<Edge> edges_;
  std::size_t room_;
};

}  // namespace playout
