#include "games/gops/solver/hands.hpp"

#include <algorithm>

#include "core/interrupt.hpp"

namespace playout::gops::solver {
namespace {

constexpr std::uint32_t key_of(Hands hands) { return hands.mine << kMaxCards | hands.theirs; }

struct Reduced {
  Hands hands;
  bool mirrored;
};

// Closes the gaps left by cards that neither seat holds, and puts the lesser hand first.
Reduced reduce(Hands hands) {
  for (CardSet held = hands.mine | hands.theirs; (held & (held + 1)) != 0;) {
    const CardSet below_gap = first_bits(std::countr_one(held));
    const auto close = [&](CardSet set) { return (set & below_gap) | (set & ~below_gap) >> 1; };
    hands = {close(hands.mine), close(hands.theirs)};
    held = close(held);
  }
  if (hands.mine <= hands.theirs) return {hands, false};
  return {{hands.theirs, hands.mine}, true};
}

}  // namespace

Bids::Bids(CardSet hand, CardSet other) {
  bool in_run = false;
  for (const int card : cards_in(hand | other)) {
    const bool contested = (other & card_bit(card)) != 0;
    if ((hand & card_bit(card)) != 0 && (contested || !in_run)) cards[count++] = card;
    in_run = !contested;
  }
}

HandLayer::HandLayer(Hands start) { add(start, 0); }

HandLayer HandLayer::next() const {
  HandLayer layer;
  for (const auto& [hands, most_ties] : entries_) {
    checkpoint();
    const Bids mine(hands.mine, hands.theirs);
    const Bids theirs(hands.theirs, hands.mine);
    for (int row = 0; row < mine.count; ++row) {
      for (int column = 0; column < theirs.count; ++column) {
        const bool tie = mine.cards[row] == theirs.cards[column];
        layer.add(hands.after(mine.cards[row], theirs.cards[column]), tie ? most_ties + 1 : 0);
      }
    }
  }
  layer.sort();
  return layer;
}

std::optional<HandLayer::Found> HandLayer::find(Hands hands) const {
  const Reduced reduced = reduce(hands);
  const auto found = index_.find(key_of(reduced.hands));
  if (found == index_.end()) return std::nullopt;
  return Found{found->second, reduced.mirrored};
}

void HandLayer::add(Hands hands, int ties) {
  hands = reduce(hands).hands;
  const auto [place, is_new] = index_.try_emplace(key_of(hands), entries_.size());
  if (is_new) entries_.push_back({hands, ties});
  int& most_ties = entries_[place->second].most_ties;
  most_ties = std::max(most_ties, ties);
}

// This order is part of the file format. It also keeps hands with the same successors together.
void HandLayer::sort() {
  std::ranges::sort(
      entries_, [](const Entry& a, const Entry& b) { return key_of(a.hands) < key_of(b.hands); });
  for (std::uint32_t i = 0; i < entries_.size(); ++i) index_[key_of(entries_[i].hands)] = i;
}

}  // namespace playout::gops::solver
