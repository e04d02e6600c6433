#include "guided/tree.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace playout::guided {

Edge& Node::pick(std::size_t open, float spread) {
  constexpr float kExploration = 3;
  const float bonus = kExploration * spread * std::sqrt(static_cast<float>(visits));
  const auto bound = [&](const Edge& edge) {
    return edge.merit + (bonus * edge.prior / static_cast<float>(1 + edge.tries));
  };
  const std::span among = std::span(edges).first(std::min(open, edges.size()));
  Edge& best = *std::ranges::max_element(among, {}, bound);
  ++best.tries;
  return best;
}

Node* Tree::find(std::uint64_t key) {
  if (const auto found = nodes_.find(key); found != nodes_.end()) return &found->second;
  if (bytes_ >= kMostBytes) return nullptr;
  bytes_ += kNodeBytes;
  return &nodes_[key];
}

void Tree::expand(Node& node, const std::vector<Edge>& edges, float merit) {
  if (!node.edges.empty() || bytes_ >= kMostBytes) return;
  bytes_ += edges.size() * sizeof(Edge);
  node.edges = edges;
  float total = 0;
  for (const Edge& edge : edges) total += edge.prior;
  for (Edge& edge : node.edges) {
    edge.prior /= total;
    if (edge.results == 0) edge.merit = merit;
  }
}

}  // namespace playout::guided
