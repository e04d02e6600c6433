#include "games/copenhagen/bots/features.hpp"

#include <algorithm>
#include <cstring>

namespace playout::copenhagen {
namespace {

constexpr int kRowPatterns = 1 << kWidth;
constexpr int kMostWanted = 13;  // points, of which more are as good as out of sight
constexpr Guess kScale{.spread = 4, .unit = 4};

// By colour: 0 to 2 for that many cards in the harbour, and 3 for two that lie side by side.
Counts on_offer(const State& state) {
  Counts cards;
  Counts pairs;
  Counts last;
  for (int slot = 0; slot < kSlots; ++slot) {
    const Counts card = has(state.gaps, slot) ? Counts() : state.harbour[slot];
    cards += card;
    if (card == last) pairs |= card;
    last = card;
  }
  return cards.common(Counts::each(2)) + pairs;
}

void describe_facade(const Facade& facade, Rules rules, Describer& out) {
  const Cells filled = facade.filled;
  const Cells bricks = filled & ~facade.windows;
  const auto row = [](Cells cells, int y) {
    return static_cast<int>((cells >> (kWidth * y)) & kGround);
  };
  const int rows = filled == 0 ? 0 : 1 + (highest(filled) / kWidth);
  for (int y = 0; y < rows; ++y) {
    out.put((((2 * y) + (row(bricks, y) != 0)) * kRowPatterns) + row(filled, y));
  }
  out.pass(2 * kHeight * kRowPatterns);
  // Each row with the one below it: holes, overhangs and steps.
  for (int y = 0; y < std::min(rows + 1, kHeight); ++y) {
    const int below = y == 0 ? kRowPatterns - 1 : row(filled, y - 1);
    out.put((below * kRowPatterns) + row(filled, y), row(filled, y) != kRowPatterns - 1);
  }
  out.pass(kRowPatterns * kRowPatterns);
  for (int x = 0; x < kWidth; ++x) {
    const Cells column = (filled >> x) & kLeftEdge;
    const int count = count_of(column);
    const int holes = column == 0 ? 0 : 1 + (highest(column) / kWidth) - count;
    const int kind = (2 * std::min(holes, 2)) + (((bricks >> x) & kLeftEdge) != 0);
    out.one_of((kind * (kHeight + 1)) + count, 6 * (kHeight + 1));
  }
  out.between({static_cast<float>(count_of(filled)) / 5, 10}, static_cast<int>(rules), 2);
  // The coats of arms that are next in reach differ with the rules.
  for (const Point coat : kCoatsOnCells) {
    const bool is_open = (filled & cell_at(coat.x, coat.y)) == 0;
    const int above = coat.y - count_of(filled & (kLeftEdge << coat.x));
    out.one_of(above + 1, 6, is_open && rules == Rules::kEndCard);
  }
}

void describe_turn(const State& state, bool is_mover, Counts hand, Describer& out) {
  const bool is_midway = is_mover && state.phase != Phase::kTurn;
  out.one_of(static_cast<int>(state.phase), kPhaseNames.size(), is_midway);
  out.number(static_cast<float>(is_mover * state.bonuses));
  const bool pays = is_mover && state.phase == Phase::kPay;
  out.one_of(state.price, kLargest + 1, pays);
  out.one_of(pays ? hand[state.colour_to_pay] - state.price + 3 : 0, 6, pays);
}

}  // namespace

Features::Features(const Game& game) : game_(game) {
  auto tables = std::make_shared<Tables>();
  for (const int index : Members(kTiles.in_use)) {
    const Pattern& pattern = kTiles.patterns[index];
    tables->lines[index] = lines_of(pattern);
    for (int lane = 0; lane < kLanes; ++lane) {
      Cells squares = 1;
      for (const LaneCells& step : pattern.steps) squares |= bit<Cells>(step[lane]);
      for (int square = 0; const LaneCells& step : pattern.steps) {
        const bool is_foot = !has(squares << kWidth, static_cast<int>(step[lane]));
        tables->feet[index][square++][lane] = is_foot ? step[lane] : 0;
      }
    }
  }
  tables_ = tables;
}

[[gnu::noinline]] const Features::Rooms& Features::rooms_of(const State& state, int seat) {
  const Facade& facade = state.players[seat].facade;
  Rooms& rooms = rooms_[seat];
  const Patterns wanted = state.supply.patterns();
  if (rooms.filled != facade.filled || rooms.windows != facade.windows ||
      rooms.beside != facade.beside) {
    rooms = {facade.filled, facade.windows, facade.beside};
  }
  using Vector [[gnu::vector_size(sizeof(LaneCells)), gnu::may_alias]] = Cells;
  const auto vector = [](const LaneCells& cells) { return reinterpret_cast<const Vector&>(cells); };
  const auto any = [](Vector cells) { return (cells[0] | cells[1] | cells[2] | cells[3]) != 0; };
  const Vector empty = Vector{} + ~facade.filled;
  const Vector held = Vector{} + supported(facade.filled);
  for (const int index : Members(wanted & ~rooms.among)) {
    const Pattern& pattern = kTiles.patterns[index];
    const Vector near = Vector{} + facade.beside[pattern.colour];
    Vector fits = empty & vector(pattern.inside);
    Vector is_held = held;
    Vector touches = near;
    Vector is_flush = held;
#pragma GCC unroll 4
    for (int square = 0; square < kLargest - 1; ++square) {
      const Vector step = vector(pattern.steps[square]);
      fits &= empty >> step;
      is_held |= held >> step;
      touches |= near >> step;
      is_flush &= held >> vector(tables_->feet[index][square]);
    }
    fits &= is_held;
    rooms.of_tile[pattern.colour][pattern.size - kSmallest] |=
        (kAnywhere * any(fits)) | (kTouching * any(fits & touches)) |
        (kFlush * any(fits & is_flush)) | (kFlushAndTouching * any(fits & is_flush & touches));
  }
  rooms.among |= wanted;
  return rooms;
}

// For each tile that can be built: the cards that are lacking, and whether it leaves no hole.
void Features::describe_tiles(const State& state, int seat, Counts hand, Describer& out) {
  constexpr int kLacks = 5;
  const Rooms& rooms = rooms_of(state, seat);
  for (int colour = 0; colour < kColours; ++colour) {
#pragma GCC unroll 4
    for (int size = kSmallest; size <= kLargest; ++size) {
      const int room = rooms.of_tile[colour][size - kSmallest];
      const bool touches = (room & kTouching) != 0;
      const int lacks = std::clamp(size - touches - hand[colour] + 1, 0, kLacks - 1);
      const int flush =
          ((room & kFlush) != 0) + ((room & (touches ? kFlushAndTouching : kFlush)) != 0);
      out.one_of((flush * kLacks) + lacks, 3 * kLacks,
                 (room != 0) & (state.supply.left(colour, size) > 0));
    }
  }
}

[[gnu::flatten]] int Features::describe(const State& state, int seat, Description& description) {
  const int players = game_.players();
  const Counts offered = on_offer(state);
  // The turns that the cards allow, as a number of cards.
  const int cards_left =
      state.pile.size() + (game_.end_card_is_in_pile(state) ? 0 : 40) - count_of(state.gaps);
  const Blend time(static_cast<float>(cards_left) / static_cast<float>(2 * players), 12);
  const auto best_rival_of = [&](int owner) {
    int best = 0;
    for (int other = 0; other < players; ++other) {
      if (other != owner) best = std::max<int>(best, state.players[other].score);
    }
    return best;
  };
  Describer out(description);
  for (int place = 0; place < players; ++place) {
    const int owner = seat_after(seat, place, players);
    const Player& player = state.players[owner];
    const Counts hand = place == 0 ? player.hand : player.known;
    const int wait = seat_after(owner, players - state.mover, players);
    const int wanted = std::min(game_.target() - player.score, kMostWanted);
    place == 0 ? out.begin(Role::kOwn) : out.begin_another(Role::kRival);
    out.one_of(((players - kMinPlayers) * kMaxPlayers) + wait, 3 * kMaxPlayers);
    out.one_of((2 * wanted) + (wait == 0), 2 * (kMostWanted + 1));
    out.one_of(game_.target() - best_rival_of(owner), kMostWanted + 1);
    out.between(time, game_.rules() == Rules::kEndCard);
    describe_turn(state, wait == 0, hand, out);
    out.some_of(player.ready, kAbilities);
    out.some_of(player.owned & ~player.ready, kAbilities);
    out.number(player.used_ready_all);
    out.one_of(state.white_tiles, 4, state.white_tiles < 4);
    out.one_of(game_.hand_limit() - player.hand.total() + 1, kHighestHandLimit + 2);
    out.one_of(player.hand.total() - hand.total(), 5, player.hand != hand);
    for (int colour = 0; colour < kColours; ++colour) {
      const int offer = (2 * offered[colour]) + (wait == 0);
      out.one_of((offer * 7) + std::min(hand[colour], 6), 8 * 7);
      const int large = state.supply.left(colour, kLargest - 1);
      out.one_of((2 * large) + state.supply.left(colour, kLargest), 8);
    }
    describe_facade(player.facade, game_.rules(), out);
    describe_tiles(state, owner, hand, out);
    describe_threats(state, owner, offered, hand, out);
    // A far target may be out of anyone's reach, and then the lead decides once the facades are
    // full.
    const int lead = std::clamp(player.score - best_rival_of(owner), -4, 4);
    const bool is_far = game_.target() > kWinningScore;
    out.one_of(game_.target() - kLowestTarget, kHighestTarget - kLowestTarget + 1,
               game_.target() != kWinningScore);
    out.between({static_cast<float>(count_of(player.facade.filled) - 25) / 5, 5}, lead + 4, 9,
                is_far);
  }
  Guess guess = kScale;
  guess.lead = static_cast<float>(state.players[seat].score - best_rival_of(seat));
  return out.finish(guess);
}

}  // namespace playout::copenhagen
