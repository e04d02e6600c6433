// The common steps of a game (a roll, an action, a jersey's mark) for a vector of games, with no
// branch. They repeat rules.hpp, and a test holds them to it. A step returns a mask of the games
// that it cannot handle, which lanes.wide.cpp passes to the ordinary rules.
#pragma once

#include <cstdint>

#include "games/longshot/kernels/words.hpp"
#include "games/longshot/rules/rules.hpp"

namespace playout::longshot::words {

struct Sheets {
  Words cash;
  Words ticked;
  Words abilities;
  Words owned;
  Words backed;
  Words wilds;
  ByHorse<Words> bets;  // those made in the lanes; the State has the others

  Words can(auto... any_of) const { return ~is_zero(abilities & set_of(any_of...)); }
  Words helmets() const { return (ticked >> kHelmet) & kAllHorses; }
  Words sets() const { return (ticked >> kJersey) & helmets(); }
  Words free_to_back() const { return can(Ability::kEarlyBirdSpecial) & ~backed & kAllHorses; }
};

// The parts of kLanes games that the common steps use.
struct Group {
  Wide key;
  Wide positions;
  Wide marks;
  Words racing;
  Words unowned;
  Words playing;  // a mask
  Words rolled;
  Words movement;
  // From one step of a turn to the next.
  Words acting;  // a mask
  Wide without_a_wild;
  Wide legal;
  Words chosen_half;  // of `legal`
  Words rank;         // in that half
  Words action;
  ByPlayer<Sheets> sheets;
  ByPlayer<Wide> next_draws;  // positions, by stream
};

// The stream that a seat's decisions draw from.
struct Stream {
  int index;
  std::uint64_t step;
};

constexpr ByHorse<std::uint32_t> by_horse(auto number_of) {
  ByHorse<std::uint32_t> table{};
  for (int horse = 0; horse < kHorses; ++horse) table[horse] = number_of(horse);
  return table;
}

inline constexpr auto kBoxesOf = by_horse([](int horse) { return kNumbered[horse]; });
inline constexpr auto kNeighboursOf = by_horse([](int horse) { return kNeighbouringCells[horse]; });
inline constexpr auto kMovements =
    by_horse([](int face) { return kMovementDie[face % kMovementDie.size()]; });

class Steps {
 public:
  explicit Steps(const Stable& stable)
      : prices_(by_horse([&](int horse) { return stable[horse].price; })),
        abilities_(by_horse([&](int horse) { return set_of(stable[horse].ability); })) {
    for (int horse = 0; horse < kHorses; ++horse) {
      minus_prices_ |= Packed{128 - prices_[horse]} << (8 * horse);
    }
  }

  static void roll(Group& group, std::uint64_t rolls) {
    const auto die = [&](int purpose, int faces) {
      return below(group.key, Wide::of(chance_origin(purpose) + (rolls * kDrawStep)), all(faces));
    };
    group.rolled = die(kHorseRoll, kHorses);
    group.movement = look_up(kMovements, die(kMovementRoll, kMovementDie.size()));
  }

  // Leaves the games in which a horse reaches the finish as they are.
  static Words run(Group& group) {
    const Words movers = group.racing & group.playing;
    const Wide moved = group.positions + Wide::ones_of(group.marks.byte(group.rolled) & movers) +
                       Wide::in_byte(group.rolled, group.movement & contains(movers, group.rolled));
    const Words is_clear = is_zero(moved.at_least(kFinish) & movers);
    group.positions = {either(is_clear, moved.low, group.positions.low),
                       either(is_clear, moved.high, group.positions.high)};
    return ~is_clear;
  }

  // Leaves the whole turn of a player with a "die" ability to use.
  Words offer_actions(Group& group, Sheets& sheet) const {
    const Words no_die_ability = is_zero(sheet.abilities & look_up(kDieAbilities, group.rolled));
    const Words in_turn = group.playing & no_die_ability;
    const Words scattered = look_up(kNeighboursOf, group.rolled) & sheet.can(Ability::kScatterShot);
    const Words has_wild = ~is_zero(sheet.wilds);
    group.without_a_wild = {look_up(kBoxesOf, group.rolled) | scattered, kByteOnes << group.rolled};
    group.legal = {~sheet.ticked & (group.without_a_wild.low | has_wild),
                   purchases(group, sheet) & (group.without_a_wild.high | has_wild)};
    const Words is_stuck = is_zero(group.legal.low | group.legal.high);
    sheet.wilds = at_most(sheet.wilds + (in_turn & is_stuck & 1), kWilds);
    group.acting = in_turn & ~is_stuck;
    return group.playing & ~no_die_ability;
  }

  static void draw_rank(Group& group, Stream stream) {
    Wide& next_draw = group.next_draws[stream.index];
    const Words boxes = Census<kBuy>(group.legal.low).count();
    const Words count = boxes + Census<kBuy>(group.legal.high).count();
    const Words rank = below(group.key, next_draw, count);
    next_draw.advance(stream.step, group.acting);
    const Words is_box = is_less(rank, boxes);
    group.chosen_half = either(is_box, group.legal.low, group.legal.high);
    group.rank = rank - (boxes & ~is_box);
    group.action = kBuy & ~is_box;
  }

  static void find_action(Group& group) {
    group.action += Census<kBuy>(group.chosen_half).nth(group.rank);
  }

  // Leaves what follows an action, unless that is just a mark: those games stay `acting`.
  Words write_down(Group& group, Sheets& sheet) const {
    using enum Ability;
    const Words action = group.action;
    const auto is_in = [&](Action first, Action end) {
      return group.acting & ~is_less(action, all(first)) & is_less(action, all(end));
    };
    const Words is_box = is_in(kConcession, kBuy);
    const Words is_jersey = is_in(kJersey, kBuy);
    const Words is_buy = is_in(kBuy, kBet);
    const Words is_bet = is_in(kBet, kTurnActions);
    const Words chosen = 1 << (action % kBuy);
    const Words horse = action % kHorses;
    const Words dollars = is_bet & ((action - kBuy) / kHorses);
    const Words gained = is_buy & look_up(abilities_, horse);

    const Words no_wild = either(is_box, group.without_a_wild.low, group.without_a_wild.high);
    sheet.wilds -= group.acting & is_zero(chosen & no_wild) & 1;
    sheet.cash -=
        (dollars & ~contains(sheet.free_to_back(), horse)) | (is_buy & look_up(prices_, horse));
    sheet.ticked |= is_box & chosen;
    sheet.abilities |= gained;
    sheet.owned |= is_buy & chosen;
    group.unowned &= ~sheet.owned;
    sheet.backed |= is_bet & (1 << horse);
#pragma GCC unroll 8
    for (unsigned each = 0; each < kHorses; ++each) {
      sheet.bets[each] += dollars & Words(horse == each);
    }

    const Words column = action % kSide;
    const Words ends_line =
        is_zero((row_through(0) << ((action % kCells) - column)) & ~sheet.ticked) |
        is_zero((column_through(0) << column) & ~sheet.ticked);
    const Words places_product = sheet.can(kProductPlacement) & contains(sheet.sets(), horse);
    const Words robs = sheet.can(kStickyFingers) & ~contains(group.unowned | sheet.owned, horse);
    const Words has_more = (is_in(kConcession, kHelmet) & ends_line) |
                           (is_in(kHelmet, kBuy) & places_product) |
                           (is_jersey & (robs | sheet.can(kDoubleCrosser))) |
                           (is_bet & sheet.can(kFancyHat, kPayItForward, kStrungAlong)) |
                           ~is_zero(gained & set_of(kMiracleWorker, kPartnerInCrime));
    group.acting = is_jersey & ~has_more;
    return has_more;
  }

  // A full card gets one of its marks again, which changes nothing.
  static void mark(Group& group, Stream stream) {
    Wide& next_draw = group.next_draws[stream.index];
    const Words card = group.action % kHorses;
    const Census<kHorses> unmarked(group.marks.byte(card) ^ kAllHorses);
    const Words horse = unmarked.nth(below(group.key, next_draw, unmarked.count()));
    next_draw.advance(stream.step, group.acting & is_less(all(1), unmarked.count()));
    const Wide added = Wide::in_byte(card, group.acting & (1 << horse));
    group.marks = {group.marks.low | added.low, group.marks.high | added.high};
  }

 private:
  static_assert(kBuy == 32, "boxes fill the low word of a set of actions, and purchases the high");

  // The Buy and Bet actions that the player can pay for, as bits from kBuy.
  Words purchases(const Group& group, const Sheets& sheet) const {
    const Words cash = at_most(sheet.cash, kMostOnCard) * kByteOnes;
    const Words affordable = (Wide{cash, cash} + Wide::of(minus_prices_)).top_bits();
    const Words open = group.racing & (~group.positions.at_least(kNoBetLine) | sheet.helmets());
    const Words stakes = ~(~Words{} << (at_most(sheet.cash, kLargestBet) * kHorses));
    const auto each_stake = [](Words horses) { return horses * (kByteOnes >> 8); };
    const Words bets = each_stake(open) & (stakes | each_stake(sheet.free_to_back()));
    return (group.racing & group.unowned & affordable) | (bets << kHorses);
  }

  ByHorse<std::uint32_t> prices_;
  ByHorse<Abilities> abilities_;
  Packed minus_prices_ = 0;  // added to a player's cash, it carries into each affordable top bit
};

}  // namespace playout::longshot::words
