// The two hands, reduced to what decides a round: the order of their cards.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "games/gops/solver/problem.hpp"

namespace playout::gops::solver {

struct Hands {
  CardSet mine = 0;
  CardSet theirs = 0;

  constexpr Hands after(int my_bid, int their_bid) const {
    return {mine & ~card_bit(my_bid), theirs & ~card_bit(their_bid)};
  }
};

// The bids worth telling apart: the lowest of each run of cards that no card of `other` meets or
// splits. The rest of a run wins the same rounds and leaves the same order behind.
struct Bids {
  Bids(CardSet hand, CardSet other);

  int count = 0;
  std::array<int, kMaxCards> cards{};
};

// Every pair of hands of one size that play can reach. A pair and its mirror image, with the
// seats swapped, are one entry: the value of the one is minus that of the other.
class HandLayer {
 public:
  struct Entry {
    Hands hands;
    int most_ties;  // the longest run of tied rounds that can end here, which bounds the carry
  };
  struct Found {
    std::uint32_t index;
    bool mirrored;
  };

  explicit HandLayer(Hands start);
  // The layer one round later.
  HandLayer next() const;

  const std::vector<Entry>& entries() const { return entries_; }
  std::optional<Found> find(Hands hands) const;

 private:
  HandLayer() = default;
  void add(Hands hands, int ties);
  void sort();

  std::vector<Entry> entries_;
  std::unordered_map<std::uint32_t, std::uint32_t> index_;
};

}  // namespace playout::gops::solver
