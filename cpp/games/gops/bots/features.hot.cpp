#include "games/gops/bots/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/logistic.hpp"

namespace playout::gops {
namespace {

constexpr float kUnit = 10;  // points
constexpr int kMostEdge = 7;

// The prizes that are still to be won.
struct Stakes {
  explicit Stakes(const State& state) {
    int count = 0;
    for (unsigned rest = state.prizes_left; rest != 0; rest &= ~bit(highest(rest))) {
      pots[count++] = card_of(highest(rest));
    }
    if (state.prize != 0) pots[count++] = state.pot;
    for (int index = count - 1; index > 0 && pots[index] > pots[index - 1]; --index) {
      std::swap(pots[index], pots[index - 1]);
    }
    carried = state.prize == 0 ? state.pot : 0;
    const int squares = std::inner_product(pots.begin(), pots.end(), pots.begin(), 0);
    total = std::accumulate(pots.begin(), pots.end(), carried);
    spread = 0.5F + (0.55F * std::sqrt(static_cast<float>(squares + (carried * carried))));
  }

  ByCard<int> pots{};  // from the largest down
  int carried;         // to whichever prize comes next
  int total;
  float spread;
};

// For each of the viewer's cards from the highest down: by how many half places it stands above
// or below the rival's card of the same rank.
void describe_hands(Cards own, Cards rival, const Stakes& stakes, Describer& out) {
  constexpr int kEdges = (2 * kMostEdge) + 1;
  const int cards = count_of(own);
  ByCard<int> edges{};
  int points = 0;
  for (int rank = cards - 1; const int card : Members(own)) {
    const int halves = (2 * count_of(rival & first_bits(card))) + has(rival, card);
    edges[rank] = halves - ((2 * (cards - 1 - rank)) + 1);
    points += edges[rank] * stakes.pots[rank];
    --rank;
  }
  for (int rank = 0; rank < cards; ++rank) {
    const int edge = std::clamp(edges[rank], -kMostEdge, kMostEdge) + kMostEdge;
    out.put((((cards * (cards - 1) / 2) + rank) * kEdges) + edge);
  }
  out.pass(kMaxCards * (kMaxCards + 1) / 2 * kEdges);
  for (int rank = 0; rank < cards; ++rank) {
    const int edge = std::clamp(edges[rank], -kMostEdge, kMostEdge) + kMostEdge;
    out.put((rank * kEdges) + edge, static_cast<float>(stakes.pots[rank]) / kUnit);
  }
  out.pass(kMaxCards * kEdges);
  out.one_of(cards, kMaxCards + 1, static_cast<float>(points) / (8 * stakes.spread));
}

void describe_stakes(const Settings& settings, const State& state, const Stakes& stakes,
                     Describer& out) {
  const int cards = settings.cards - state.round;
  for (const int prize : Members(state.prizes_left)) {
    out.put((static_cast<int>(settings.prizes) * kMaxCards) + prize);
  }
  out.pass(3 * kMaxCards);
  out.one_of(cards, kMaxCards + 1);
  out.between({static_cast<float>(state.pot) / 4, 10}, state.prize != 0, 2);
  out.between({std::sqrt(static_cast<float>(stakes.total)), 11});
  out.one_of(static_cast<int>(settings.prizes), 3);
  out.one_of(settings.players == 2 ? 0 : 1 + static_cast<int>(settings.winner), 3);
  out.number(settings.ties == Ties::kDiscard);
  out.number(settings.series == Series::kWins);
  out.between({std::sqrt(static_cast<float>(settings.deals - 1 -
                                            std::min<int>(state.deal, settings.deals - 1))),
               5});
}

// What the pot is, among the prizes that are left.
struct Auction {
  Auction(const State& state, const Stakes& stakes, int cards)
      : cards(cards),
        pots_above(static_cast<int>(
            std::ranges::count_if(stakes.pots, [&](int pot) { return pot > state.pot; }))),
        height(6 * (1 - share(pots_above)), 7),
        size(2.5F * static_cast<float>(state.pot) / stakes.spread, 6) {}

  float share(int count) const {
    return static_cast<float>(count) / static_cast<float>(std::max(cards - 1, 1));
  }

  int cards;
  int pots_above;
  Blend height;
  Blend size;
};

void describe_bid(const State& state, int seat, int players, Action bid, const Auction& auction,
                  MoveDescriber& out) {
  const unsigned lower = state.hands[seat] & first_bits(bid);
  const int rank = count_of(lower);
  const int above = count_of(state.hands[seat]) - 1 - rank;
  out.one_of((auction.cards * (auction.cards - 1) / 2) + rank, kMaxCards * (kMaxCards + 1) / 2);
  out.one_of(auction.pots_above - above + 6, 13);
  out.between({8 * auction.share(rank), 9}, auction.height);
  constexpr int kOfRival = 8 + (7 * 6) + (5 * 4 * 3);
  for (int place = 1; place < players; ++place) {
    const unsigned rival = state.hands[seat_after(seat, place, players)];
    const int beaten = count_of(rival & first_bits(bid));
    const int ties = has(rival, bid);
    const int gained = beaten - (lower == 0 ? 0 : count_of(rival & first_bits(highest(lower))));
    out.put(std::clamp(beaten - rank + 3, 0, 7));
    const Blend strength(
        6 * (static_cast<float>(beaten) + (0.5F * ties)) / static_cast<float>(auction.cards), 7);
    out.put(8 + (auction.size.lower * 7), strength, 1 - auction.size.upper_share);
    out.put(8 + ((auction.size.lower + 1) * 7), strength, auction.size.upper_share);
    const int edge = lower == 0 ? 0 : 1 + std::min(gained, 3);
    const int unbeaten = std::min(count_of(rival) - beaten - ties, 2);
    out.put(8 + (7 * 6) +
            (((edge * 4) + (2 * ties) + (lower != 0 && has(rival, highest(lower)))) * 3) +
            unbeaten);
  }
  out.pass(kOfRival);
}

}  // namespace

[[gnu::flatten]] PolicyShape Features::describe_moves(const State& state, int seat, Actions moves,
                                                      MoveDescription& description) const {
  static constexpr std::array kInputsOfBid{280};
  const Settings& settings = game_.settings();
  const Stakes stakes(state);
  const Auction auction(state, stakes, count_of(state.hands[seat]));
  MoveDescriber out(description, moves.size(), kInputsOfBid);
  out.one_of(auction.cards, kMaxCards + 1);
  out.between(auction.height, auction.size);
  out.one_of(settings.players == 2 ? 0 : 1 + static_cast<int>(settings.winner), 3);
  out.one_of(static_cast<int>(settings.prizes), 3);
  out.number(settings.ties == Ties::kDiscard);
  constexpr int kKnots = 13;
  for (int place = 1; place < settings.players; ++place) {
    const int rival = seat_after(seat, place, settings.players);
    const bool counts_wins = settings.series == Series::kWins;
    const int lead = counts_wins ? state.deal_scores[seat] - state.deal_scores[rival]
                                 : state.scores[seat] - state.scores[rival];
    int edge = 0;  // how many more pairs of cards the viewer wins than it loses
    for (const int card : Members(state.hands[seat])) {
      edge += count_of(state.hands[rival] & first_bits(card)) -
              count_of(state.hands[rival] >> (card + 1));
    }
    out.put(0, {6 + (2.5F * static_cast<float>(lead) / stakes.spread), kKnots});
    out.put(kKnots,
            {6 + (1.5F * static_cast<float>(edge) / static_cast<float>(std::max(auction.cards, 1))),
             kKnots});
  }
  out.pass(2 * kKnots);
  for (const Action bid : moves) {
    out.begin_move(settings.players - 2);
    describe_bid(state, seat, settings.players, bid, auction, out);
  }
  return out.finish(kMaxPlayers - 1);
}

[[gnu::flatten]] int Features::describe(const State& state, int seat,
                                        Description& description) const {
  const Settings& settings = game_.settings();
  const Stakes stakes(state);
  const bool counts_wins = settings.series == Series::kWins;
  const auto later = static_cast<float>(std::max(0, settings.deals - 1 - state.deal));
  const float of_a_deal = counts_wins ? 1 : 1.2F * static_cast<float>(settings.cards);
  const float of_this_deal = counts_wins ? 1 : stakes.spread;
  Guess guess{.lead = 1e9F,
              .spread = std::sqrt((of_this_deal * of_this_deal) + (later * of_a_deal * of_a_deal)),
              .unit = counts_wins ? 1 : kUnit};
  Describer out(description);
  out.begin(Role::kTable);
  describe_stakes(settings, state, stakes, out);
  for (int place = 1; place < settings.players; ++place) {
    const int rival = seat_after(seat, place, settings.players);
    const auto lead = static_cast<float>(state.scores[seat] - state.scores[rival]);
    const auto in_deal = static_cast<float>(state.deal_scores[seat] - state.deal_scores[rival]);
    const float points = counts_wins ? in_deal : lead;
    const float hope =
        counts_wins ? (2 * logistic(kLogitPerSpread * in_deal / stakes.spread)) - 1 : 0;
    guess.lead = std::min(guess.lead, lead + hope);
    place == 1 ? out.begin(Role::kRival) : out.begin_another(Role::kRival);
    describe_hands(state.hands[seat], state.hands[rival], stakes, out);
    const int cards = settings.cards - state.round;
    out.between({8 + (2 * points / stakes.spread), 17}, cards, kMaxCards + 1);
    out.between({4 + (2 * lead / guess.spread), 9}, counts_wins, 2, later > 0 || counts_wins);
    out.one_of(points > 0, 2, std::abs(points) > static_cast<float>(stakes.total));
    out.between({static_cast<float>(stakes.pots[0] + stakes.carried) / stakes.spread * 2, 5});
    out.between({static_cast<float>(stakes.carried) / 6, 5}, static_cast<int>(settings.prizes), 3);
  }
  return out.finish(guess);
}

}  // namespace playout::gops
