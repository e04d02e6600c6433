// An action is worth what it adds to the mover's facade, hand and abilities, in hundredths of a
// point. Nothing hidden from the mover is read.
#include <limits>
#include <optional>

#include "games/copenhagen/bots/facade_judge.hpp"
#include "games/copenhagen/bots/heuristic.hpp"
#include "games/copenhagen/bots/weights.hpp"

namespace playout::copenhagen {
namespace {

using namespace weights;

// The worth of each number of cards of one colour.
using SetWorth = std::array<std::int16_t, kMostInHand + 1>;

// By the size of the colour's largest tile that can be built.
constexpr auto set_worth() {
  std::array<SetWorth, kLargest + 1> worth{};
  for (int largest = 0; largest <= kLargest; ++largest) {
    for (int cards = 0; cards <= kMostInHand; ++cards) {
      const int useful = std::min(cards, largest);
      worth[largest][cards] = kSetOfCards[useful] + (kSpareCard * (cards - useful));
    }
  }
  return worth;
}
constexpr auto kSetWorth = set_worth();

// The size of each colour's largest tile that is in the supply and has a place on the facade.
Counts largest_that_fit(const State& state, const Facade& facade) {
  Counts largest;
  for (Patterns left = state.supply.patterns(); left != 0;) {
    const Pattern& pattern = kTiles.patterns[highest(left)];
    if (pattern.fits(facade)) {
      largest += Counts::of(pattern.colour, pattern.size);
      left &= Counts::of(pattern.colour).bytes() - 1;
    } else {
      left &= ~bit<Patterns>(highest(left));
    }
  }
  return largest;
}

class Judge {
 public:
  Judge(const Game& game, const State& state, int pile_size)
      : state_(state),
        player_(state.players[state.mover]),
        game_(game),
        hand_limit_(game.hand_limit()),
        future_(game.end_card_is_in_pile(state) ? std::min(pile_size, kLastCards) : kLastCards) {
    const Counts largest = largest_that_fit(state, player_.facade);
    for (int colour = 0; colour < kColours; ++colour) {
      sets_[colour] = &kSetWorth[largest[colour]];
    }
    hand_now_ = hand_worth(player_.hand);
  }

  int worth(Action action) {
    if (action < kFirstBuild) return take_worth(kTakeOf[action]);
    if (action < kEndTurn) return build_worth(action);
    if (action == kEndTurn || action == kSkipBonus) return 0;
    if (action < kFirstPayment) return kept(player_.hand - Counts::of(action - kFirstDiscard), 0);
    if (action < kFirstWhite) return payment_worth(action, state_.colour_to_pay, state_.price);
    if (action < kFirstGain) return facade().white_worth(action - kFirstWhite);
    if (action < kReadyAll) return later(kAbilityToGain[ability_of(action)]);
    return later(sum_of(kAbilityToGain, player_.owned & ~player_.ready) - kReadyAllWait);
  }

  int take_worth(const Take& take) const {
    const Counts hand = player_.hand + state_.cards_of(take);
    return kept(hand, take.spends) + (hand.total() <= hand_limit_ ? later(kPatience) : 0);
  }

  int build_worth(Action build) {
    const Placement tile = placement_of(build);
    const int bill = bill_of(tile);
    settle(bit(bill));
    return facade().shape_worth(tile.cells) + best_payments_[bill] + facade().lines_worth(build);
  }

  // Calls visit(action, worth) for each legal action but the builds that are not `among` these.
  void for_each_action(Patterns among, const auto& visit) {
    if (!Game::may_build(state_)) {
      return game_.step_choices(state_).for_each(
          [&](Action action) { visit(action, worth(action)); });
    }
    if (state_.phase == Phase::kTurn) {
      takes(player_).for_each([&](Action take) { visit(take, take_worth(kTakeOf[take])); });
    }
    if (const Builds builds(player_, state_.supply.patterns() & among); builds.size() > 0) {
      for_each_build(builds, visit);
    }
    if (state_.phase == Phase::kSecondAction) visit(kEndTurn, 0);
  }

  const FacadeJudge& facade() {
    if (!facade_) facade_.emplace(player_, game_.rules(), game_.target());
    return *facade_;
  }

  // With cards to spare or little time left, even a small tile may be the best move.
  bool is_pressed() const {
    return player_.hand.total() >= hand_limit_ - 1 || player_.score >= game_.target() - 3 ||
           future_ < kLastCards || state_.phase == Phase::kSecondAction;
  }

 private:
  // In passes, of which only that over the few different bills has branches that are hard to
  // predict.
  void for_each_build(const Builds& builds, const auto& visit) {
    const FacadeJudge& judge = facade();
    Builds::Room room;
    const std::span<const Spot> spots = builds.spots(room);
    std::array<int, kPlacements> shapes;
    std::array<std::uint8_t, kPlacements> bills;
    unsigned all_bills = 0;
    for (std::size_t index = 0; index < spots.size(); ++index) {
      const Placement tile = kTiles.placements[spots[index].first];
      shapes[index] = judge.shape_worth(tile.cells);
      all_bills |= bit(bills[index] = bill_of(tile));
    }
    settle(all_bills);
    for (std::size_t index = 0; index < spots.size(); ++index) {
      const int shared = shapes[index] + best_payments_[bills[index]];
      Action build = kFirstBuild + spots[index].first;
      const Action end = build + spots[index].count;
      do {
        visit(build, shared + judge.lines_worth(build));
      } while (++build < end);
    }
  }

  // What is left of it after the cheapest discards.
  int hand_worth(Counts hand) const {
    for (int cards = hand.total(); cards > hand_limit_; --cards) {
      int cheapest = std::numeric_limits<int>::max();  // a loss, with the colour in the low bits
      for (const int colour : Members(hand.colours())) {
        const int loss = (*sets_[colour])[hand[colour]] - (*sets_[colour])[hand[colour] - 1];
        cheapest = std::min(cheapest, (loss * 8) + colour);
      }
      hand -= Counts::of(cheapest & 7);
    }
    int worth = 0;
#pragma GCC unroll 5
    for (int colour = 0; colour < kColours; ++colour) worth += (*sets_[colour])[hand[colour]];
    return worth;
  }

  static int sum_of(const AbilityWorth& worths, Abilities abilities) {
    int worth = 0;
    for (const int ability : Members(abilities)) worth += worths[ability];
    return worth;
  }

  int later(int worth) const { return worth * future_ / kLastCards; }

  // The change in what is kept for later turns.
  int kept(Counts hand, Abilities spends) const {
    return later(hand_worth(hand) - hand_now_ - sum_of(kAbilityToSpend, spends));
  }

  int payment_worth(Action action, int colour, int price) const {
    const Payment payment = payment_of(action);
    return kept(player_.hand - payment.cards(colour, price), payment.spends());
  }

  // A number for the tile's colour and its price.
  int bill_of(Placement tile) const {
    return (tile.colour * kLargest) + price(player_.facade, tile) - 1;
  }

  // Finds the best way to pay each of a set of bills.
  void settle(unsigned bills) {
    for (const int bill : Members(bills & ~settled_)) {
      const int colour = bill / kLargest;
      const int price = (bill % kLargest) + 1;
      int best = std::numeric_limits<int>::min();
      payments(player_, colour, price).for_each([&](Action payment) {
        best = std::max(best, payment_worth(payment, colour, price));
      });
      if (state_.phase == Phase::kSecondAction) best -= later(kAbilityToSpend[kBothActions]);
      best_payments_[bill] = best;
    }
    settled_ |= bills;
  }

  const State& state_;
  const Player& player_;
  const Game& game_;
  int hand_limit_;
  std::optional<FacadeJudge> facade_;
  int future_;  // out of kLastCards
  ByColour<const SetWorth*> sets_{};
  int hand_now_ = 0;
  unsigned settled_ = 0;
  std::array<int, kColours * kLargest> best_payments_;  // by bill
};

}  // namespace

void Heuristic::rate(const State& state, int /*seat*/, Actions legal,
                     std::span<float> ratings) const {
  Judge judge(game_, state, state.pile.size());
  for (std::size_t index = 0; index < legal.size(); ++index) {
    ratings[index] = static_cast<float>(judge.worth(legal[index])) / kPoint;
  }
}

float Heuristic::list_best(const State& state, ActionList& best) const {
  int unseen = state.pile.size();
  for (int seat = 0; seat < game_.players() && !state.reshuffled; ++seat) {
    const Player& player = state.players[seat];
    if (seat != state.mover) unseen += (player.hand - player.known).total();
  }
  // Each is a worth, with its action in the low bits. It was among the best when it was added.
  std::array<int, kActions> leaders;
  std::size_t count = 0;
  int most = std::numeric_limits<int>::min();
  Judge(game_, state, unseen).for_each_action(~Patterns{0}, [&](Action action, int worth) {
    leaders[count] = (worth * kMaxActions) + action;
    most = std::max(most, worth);
    count += worth == most;
  });
  for (const int leader : std::span(leaders).first(count)) {
    best.push_back(leader & (kMaxActions - 1));
    best.shrink_to(best.size() - (leader < most * kMaxActions));
  }
  return static_cast<float>(most) / kPoint;
}

// The best action by the same measure, but small tiles are only looked at under pressure.
// A little noise keeps rollouts from being all alike.
Action Heuristic::rollout_action(const State& state, int /*seat*/, Rng& rng) const {
  Judge judge(game_, state, state.pile.size());
  const std::uint32_t noise = rng.bits();
  int best = std::numeric_limits<int>::min();  // a worth, with its action in the low bits
  const Patterns too_small = patterns_up_to(Counts::each(judge.is_pressed() ? 0 : 3));
  judge.for_each_action(~too_small, [&](Action action, int worth) {
    const int nudge = static_cast<int>((noise * (action + 1)) >> 29);
    best = std::max(best, ((worth + nudge) * kMaxActions) + action);
  });
  return best & (kMaxActions - 1);
}

}  // namespace playout::copenhagen
