// Rules of thumb for `greedy` and for searches. An action is worth what it adds to the mover's
// facade, hand and abilities, in hundredths of a point; nothing hidden from the mover is read.
#include <limits>

#include "games/copenhagen/rules.hpp"

namespace playout::copenhagen {
namespace {

constexpr int kPoint = 100;
constexpr int kWin = 20 * kPoint;

// The weights were fitted by self-play. A line's share of its points goes by its filled cells.
constexpr std::array<int, kWidth + 1> kRowShare{0, 27, 42, 54, 66, 100};
constexpr std::array<int, kWidth + 1> kWindowRowShare{0, 5, 24, 36, 67, 100};
constexpr std::array<int, kHeight + 1> kColumnShare{0, 13, 22, 30, 40, 50, 57, 63, 75, 100};
constexpr std::array<int, kHeight + 1> kWindowColumnShare{0, 3, 4, 13, 16, 25, 35, 52, 84, 100};
constexpr int kCoat = 134;
constexpr int kOverhang = 14;  // for each empty cell under a filled one
constexpr int kEdge = 20;      // for each edge between an empty cell and a filled one
constexpr std::array<int, kLargest + 1> kSetOfCards{0, 23, 58, 100, 147, 197};
constexpr int kSpareCard = 15;  // one that no tile of its colour needs
constexpr int kPatience = 106;  // for taking cards, since small tiles waste turns
using AbilityWorth = std::array<int, kAbilities>;
constexpr std::array<int, kAbilities> kAbilityToGain{0, 5, 163, 110, 138};
constexpr std::array<int, kAbilities> kAbilityToSpend{0, 19, 51, 56, 87};
constexpr int kReadyAllWait = 111;  // "ready all" is better kept until it brings more back
constexpr int kLastCards = 12;      // with fewer above the end card, what is kept loses its worth

constexpr int kLines = kHeight + kWidth;
constexpr Cells cells_of_line(int line) {
  return line < kHeight ? kGround << (line * kWidth) : kLeftEdge << (line - kHeight);
}

// By line, whether it has a brick, and the number of its filled cells.
using LineWorth = std::array<std::array<std::array<std::int16_t, 16>, 2>, kLines>;

constexpr LineWorth line_worth(const Coats& coats) {
  LineWorth worth{};
  for (int line = 0; line < kLines; ++line) {
    const bool is_row = line < kHeight;
    const int points = is_row ? kRowPoints : kColumnPoints;
    const bool has_coat = has(is_row ? coats.rows : coats.columns, lowest(cells_of_line(line)));
    for (int filled = 0; filled <= count_of(cells_of_line(line)); ++filled) {
      const int share = is_row ? kRowShare[filled] : kColumnShare[filled];
      const int window_share = is_row ? kWindowRowShare[filled] : kWindowColumnShare[filled];
      worth[line][1][filled] = (share * points) + (has_coat ? share * kCoat / kPoint : 0);
      worth[line][0][filled] = worth[line][1][filled] + (window_share * points);
    }
  }
  return worth;
}
constexpr std::array<LineWorth, 2> kLineWorth{line_worth(kRaceCoats), line_worth(kEndCardCoats)};

// The worth of each number of cards of one colour.
using SetWorth = std::array<std::int16_t, kHandLimit + kMostTaken + 1>;

// By the size of the colour's largest tile that can be built.
constexpr auto set_worth() {
  std::array<SetWorth, kLargest + 1> worth{};
  for (int largest = 0; largest <= kLargest; ++largest) {
    for (int cards = 0; cards <= kHandLimit + kMostTaken; ++cards) {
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
  Judge(const Game& game, const State& state)
      : state_(state),
        player_(state.players[state.mover]),
        lines_(kLineWorth[static_cast<int>(game.rules())]),
        coats_(game.coats().cells),
        future_(game.end_card_is_in_pile(state) ? std::min(state.pile.size(), kLastCards)
                                                : kLastCards) {
    const Counts largest = largest_that_fit(state, player_.facade);
    for (int colour = 0; colour < kColours; ++colour) {
      sets_[colour] = &kSetWorth[largest[colour]];
    }
    hand_now_ = hand_worth(player_.hand);
    facade_now_ = facade_worth(0, 0);
  }

  int worth(Action action) {
    if (action < kFirstBuild) return take_worth(kTakeOf[action]);
    if (action < kEndTurn) return build_worth(placement_of(action));
    if (action == kEndTurn || action == kSkipBonus) return 0;
    if (action < kFirstPayment) return kept(player_.hand - Counts::of(action - kFirstDiscard), 0);
    if (action < kFirstWhite) return payment_worth(action, state_.colour_to_pay, state_.price);
    if (action < kFirstGain) return facade_worth(bit<Cells>(action - kFirstWhite), 0) - facade_now_;
    if (action < kReadyAll) return later(kAbilityToGain[ability_of(action)]);
    return later(sum_of(kAbilityToGain, player_.owned & ~player_.ready) - kReadyAllWait);
  }

  int take_worth(const Take& take) const {
    const Counts hand = player_.hand + state_.cards_of(take);
    return kept(hand, take.spends) + (hand.total() <= kHandLimit ? later(kPatience) : 0);
  }

  int build_worth(Placement tile) {
    const Abilities spends = state_.phase == Phase::kSecondAction ? bit(kBothActions) : 0;
    return facade_worth(tile.cells, tile.brick()) - facade_now_ -
           later(sum_of(kAbilityToSpend, spends)) +
           best_payment(tile.colour, price(player_.facade, tile));
  }

 private:
  // With a tile added.
  int facade_worth(Cells cells, Cells brick) const {
    const Cells filled = player_.facade.filled | cells;
    const Cells windows = player_.facade.windows | (cells & ~brick);
    const Cells empty = kAllCells & ~filled;
    int worth = kCoat * count_of(filled & coats_);
#pragma GCC unroll 14
    for (int line = 0; line < kLines; ++line) {
      const Cells in_line = filled & cells_of_line(line);
      worth += lines_[line][(in_line & ~windows) != 0][count_of(in_line)];
    }
    worth -= kOverhang * count_of(empty & (filled >> kWidth));
    worth -= kEdge * count_of((filled ^ (filled >> 1)) & ~kRightEdge);
    return worth + (points(filled, windows) >= kWinningScore ? kWin : 0);
  }

  // What is left of it after the cheapest discards.
  int hand_worth(Counts hand) const {
    for (int cards = hand.total(); cards > kHandLimit; --cards) {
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

  int best_payment(int colour, int price) {
    int& best = best_payments_[colour][price - 1];
    if (const int index = (colour * kLargest) + price; !has(priced_, index)) {
      priced_ |= bit(index);
      best = std::numeric_limits<int>::min();
      payments(player_, colour, price).for_each([&](Action payment) {
        best = std::max(best, payment_worth(payment, colour, price));
      });
    }
    return best;
  }

  const State& state_;
  const Player& player_;
  const LineWorth& lines_;
  Cells coats_;
  int future_;  // out of kLastCards
  ByColour<const SetWorth*> sets_{};
  int hand_now_ = 0;
  int facade_now_ = 0;
  unsigned priced_ = 0;
  ByColour<std::array<int, kLargest>> best_payments_;
};

}  // namespace

void Game::rate(const State& state, int /*seat*/, Actions legal, std::span<float> ratings) const {
  Judge judge(*this, state);
  for (std::size_t index = 0; index < legal.size(); ++index) {
    ratings[index] = static_cast<float>(judge.worth(legal[index])) / kPoint;
  }
}

// The best action by the same measure, but builds that leave an overhang are only looked at when
// the hand is nearly full. A little noise keeps playouts from being all alike.
Action Game::guided_action(const State& state, int seat, Rng& rng) const {
  Judge judge(*this, state);
  const std::uint32_t noise = rng.bits();
  Action best = kEndTurn;
  int best_worth = std::numeric_limits<int>::min();
  const auto consider = [&](Action action, int worth) {
    worth += static_cast<int>((noise * (action + 1)) >> 29);
    best = worth > best_worth ? action : best;
    best_worth = std::max(worth, best_worth);
  };
  if (!may_build(state)) {
    step_choices(state).for_each([&](Action action) { consider(action, judge.worth(action)); });
    return best;
  }
  const Player& player = state.players[seat];
  if (state.phase == Phase::kSecondAction) {
    consider(kEndTurn, 0);
  } else {
    takes(player).for_each([&](Action take) { consider(take, judge.take_worth(kTakeOf[take])); });
  }
  const Cells to_avoid = player.hand.total() < kHandLimit - 1 ? ~player.facade.filled : 0;
  Builds(state, player).for_each([&](Action build) {
    const Placement tile = placement_of(build);
    if (((tile.cells >> kWidth) & ~tile.cells & to_avoid) == 0)
      consider(build, judge.build_worth(tile));
  });
  return best;
}

}  // namespace playout::copenhagen
