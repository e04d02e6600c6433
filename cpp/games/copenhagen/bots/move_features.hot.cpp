// What a network's policy is told of each move: what it does to the mover's facade, hand and
// abilities.
#include <algorithm>
#include <array>

#include "games/copenhagen/bots/features.hpp"

namespace playout::copenhagen {
namespace {

enum Kind { kTake, kBuild, kWhite, kCards, kOther };
constexpr std::array kInputsOfKinds{320, 480, 480, 280, 0};
constexpr int kFirstOtherOutput = kOther + 1;  // after one more, for discards
constexpr int kOutputs = kFirstOtherOutput + 1 + (kActions - kFirstGain);

constexpr int kFarthest = 12;
constexpr int kNeeds = 7;   // cards that a colour's best tile lacks: from 2 to spare, to 4
constexpr int kBricks = 3;  // a line stays all windows, gets its first brick, or has had one

// A row and a column of a facade, in few bits.
int row_of(Cells cells, int y) { return static_cast<int>((cells >> (kWidth * y)) & kGround); }
int overhangs(Cells filled) { return count_of(~filled & (filled >> kWidth)); }
int edges(Cells filled) { return count_of((filled ^ (filled >> 1)) & ~kRightEdge); }
// Empty cells with a tile or the border on either side.
int wells(Cells filled) {
  return count_of(~filled & ((filled << 1) | kLeftEdge) & ((filled >> 1) | kRightEdge) & kAllCells);
}

// The largest tile of a colour that has a place on the facade.
struct Aim {
  int size = 1;  // for none
  int price = 0;
};

class MoveScene {
 public:
  MoveScene(const Game& game, const State& state, const ByColour<Aim>& aims, MoveDescriber& out)
      : game_(game),
        state_(state),
        player_(state.players[state.mover]),
        next_(state.players[seat_after(state.mover, 1, game.players())]),
        pairs_(state, next_),
        filled_(player_.facade.filled),
        bricks_(filled_ & ~player_.facade.windows),
        wanted_(game.target() - player_.score),
        overhangs_(overhangs(filled_)),
        edges_(edges(filled_)),
        wells_(wells(filled_)),
        aims_(aims),
        out_(out) {}

  void describe_position() const {
    int best_rival = 0;
    for (int seat = 0; seat < game_.players(); ++seat) {
      if (seat != state_.mover) best_rival = std::max<int>(best_rival, state_.players[seat].score);
    }
    out_.one_of(static_cast<int>(state_.phase), kPhaseNames.size());
    out_.one_of(wanted_, kFarthest + 1);
    out_.one_of(game_.target() - best_rival, kFarthest + 1);
    out_.one_of(game_.hand_limit() - player_.hand.total() + 1, 8);
    out_.some_of(player_.ready, kAbilities);
    out_.some_of(player_.owned & ~player_.ready, kAbilities);
    out_.between({static_cast<float>(count_of(filled_)) / 5, 10}, static_cast<int>(game_.rules()),
                 2);
    out_.one_of(state_.bonuses, 4);
    out_.one_of(game_.players() - kMinPlayers, 3);
    out_.between({static_cast<float>(state_.pile.size()) / 6, 5},
                 game_.end_card_is_in_pile(state_));
  }

  void describe(Action action) const {
    if (action < kFirstBuild) return describe_take(kTakeOf[action]);
    if (action < kEndTurn) return describe_build(placement_of(action));
    if (action == kEndTurn) return out_.begin_move(kFirstOtherOutput, kOther);
    if (action < kFirstPayment) {
      out_.begin_move(kOther, kCards);
      return describe_loss(Counts::of(action - kFirstDiscard), 0);
    }
    if (action < kFirstWhite) {
      const Payment payment = payment_of(action);
      out_.begin_move(kCards, kCards);
      return describe_loss(payment.cards(state_.colour_to_pay, state_.price), payment.spends());
    }
    if (action < kFirstGain) {
      out_.begin_move(kWhite, kWhite);
      return describe_cells(bit<Cells>(action - kFirstWhite), 0);
    }
    out_.begin_move(kFirstOtherOutput + 1 + action - kFirstGain, kOther);
  }

 private:
  int need(int colour) const {
    return std::clamp(aims_[colour].price - player_.hand[colour] + 2, 0, kNeeds - 1);
  }

  // For each colour: how many cards, against what its best tile needs.
  void describe_cards(Counts cards, int most) const {
    for (const int colour : Members(cards.colours())) {
      const int count = std::min(cards[colour], most) - 1;
      out_.put((((count * kNeeds) + need(colour)) * kLargest) + aims_[colour].size - 1);
    }
    out_.pass(most * kNeeds * kLargest);
  }

  void describe_take(const Take& take) const {
    const Counts cards = state_.cards_of(take);
    out_.begin_move(kTake, kTake);
    describe_cards(cards, kMostTaken);
    for (const int colour : Members(cards.colours())) {
      out_.put((((colour * kMostTaken) + cards[colour] - 1) * 6) +
               std::min(player_.hand[colour], 5));
    }
    out_.pass(kColours * kMostTaken * 6);
    // What the next player collects, and no longer finds.
    for (const int colour : Members(cards.colours())) {
      out_.put(((cards[colour] - 1) * 6) + std::min(next_.known[colour], 5));
    }
    out_.pass(kMostTaken * 6);
    out_.one_of(pairs_.best_after(take), 6);
    out_.some_of(take.spends, kAbilities);
    out_.one_of(player_.hand.total() + cards.total() - game_.hand_limit() + 2, 6);
  }

  void describe_loss(Counts cards, Abilities spends) const {
    describe_cards(cards, 4);
    for (const int colour : Members(cards.colours())) {
      out_.put((std::min(cards[colour], 4) * 6) +
               std::clamp(player_.hand[colour] - cards[colour], 0, 5));
    }
    out_.pass(5 * 6);
    out_.some_of(spends, kAbilities);
    out_.one_of(cards.total(), 6);
  }

  void describe_build(Placement tile) const {
    const int colour = tile.colour;
    const int size = tile.size - kSmallest;
    const int cost = price(player_.facade, tile);
    out_.begin_move(kBuild, kBuild);
    describe_cells(tile.cells, tile.brick());
    const int spare = std::clamp(player_.hand[colour] - cost + 3, 0, 6);
    out_.one_of((((2 * size) + (cost < tile.size)) * 7) + spare, 2 * kSizes * 7);
    const int is_best = tile.size == aims_[colour].size;
    out_.one_of((((colour * kSizes) + size) * 2) + is_best, 2 * kColours * kSizes);
  }

  void describe_cells(Cells cells, Cells brick) const {
    const int top = highest(cells) / kWidth;
    int columns = 0;
    for (int y = lowest(cells) / kWidth; y <= top; ++y) {
      const int own = row_of(cells, y);
      const int bricks = row_of(bricks_, y) != 0 ? 2 : row_of(brick, y) != 0;
      out_.put((((count_of(row_of(filled_, y)) * kWidth) + count_of(own) - 1) * kBricks) + bricks);
      columns |= own;
    }
    out_.pass(kWidth * kWidth * kBricks);
    for (const int x : Members(columns)) {
      const Cells column = kLeftEdge << x;
      const int bricks = (bricks_ & column) != 0 ? 2 : (brick & column) != 0;
      out_.put(
          (((count_of(filled_ & column) * kLargest) + count_of(cells & column) - 1) * kBricks) +
          bricks);
    }
    out_.pass(kHeight * kLargest * kBricks);
    const Cells filled = filled_ | cells;
    out_.one_of((std::clamp(overhangs(filled) - overhangs_ + 2, 0, 6) * 6) +
                    std::clamp(wells(filled) - wells_ + 2, 0, 5),
                7 * 6);
    out_.one_of((std::clamp(edges(filled) - edges_ + 4, 0, 9) * kHeight) + top, 10 * kHeight);
    if (((in_full_lines(filled) | game_.coats().cells) & cells) == 0) return out_.pass(kScoring);
    const int gain = points(filled, player_.facade.windows | (cells & ~brick)) - player_.score;
    const int coats = game_.coats().earned(filled) - game_.coats().earned(filled_);
    out_.one_of((std::clamp(wanted_ - gain, 0, 5) * 3) + std::min(coats, 2), kScoring);
  }

  static constexpr int kScoring = 6 * 3;

  const Game& game_;
  const State& state_;
  const Player& player_;
  const Player& next_;
  Pairs pairs_;
  Cells filled_;
  Cells bricks_;
  int wanted_;
  int overhangs_;
  int edges_;
  int wells_;
  const ByColour<Aim>& aims_;
  MoveDescriber& out_;
};

}  // namespace

[[gnu::flatten]] PolicyShape Features::describe_moves(const State& state, int /*seat*/,
                                                      Actions moves, MoveDescription& description) {
  const Rooms& rooms = rooms_of(state, state.mover);
  ByColour<Aim> aims{};
  for (int colour = 0; colour < kColours; ++colour) {
    for (int size = kSmallest; size <= kLargest; ++size) {
      const int room = rooms.of_tile[colour][size - kSmallest];
      if (room == 0 || state.supply.left(colour, size) == 0) continue;
      aims[colour] = {size, size - ((room & kTouching) != 0)};
    }
  }
  MoveDescriber out(description, moves.size(), kInputsOfKinds);
  const MoveScene scene(game_, state, aims, out);
  scene.describe_position();
  for (const Action move : moves) scene.describe(move);
  return out.finish(kOutputs);
}

}  // namespace playout::copenhagen
