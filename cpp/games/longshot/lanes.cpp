// Random games, many side by side. The common steps (a roll, an action, a jersey's mark) run on
// vectors with no branch. A game that meets anything else (the finish, a purchase, a bonus, an
// ability) leaves its lane for a moment, and the ordinary rules deal with it.
#include <algorithm>
#include <memory>

#include "games/longshot/rules.hpp"
#include "games/longshot/words.hpp"

namespace playout::longshot {
namespace {

using namespace words;
using enum Ability;

constexpr int kWidth = 128;  // games at once: few enough to stay in the first cache
constexpr int kGroups = kWidth / kLanes;

struct SheetLanes {
  Wide next_draw;  // its position in the seat's stream
  Words cash;
  Words ticked;
  Words abilities;
  Words owned;
  Words backed;
  Words wilds;
  ByHorse<Words> bets;  // those made in the lanes; the State has the others

  Words can(auto... wanted) const { return ~is_zero(abilities & set_of(wanted...)); }
  Words helmets() const { return (ticked >> kHelmet) & kAllHorses; }
  Words free_to_back() const { return can(kEarlyBirdSpecial) & ~backed & kAllHorses; }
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
  Wide legal;
  Wide without_a_wild;
  Words rank;
  Words action;
  ByPlayer<SheetLanes> sheets;
};

// The games that need the ordinary rules.
class Detours {
 public:
  void set(int group, Words mask) {
    games_[group * kLanes / 64] |= std::uint64_t{lanes_of(mask)} << (group * kLanes % 64);
  }
  void for_each(auto visit) const {
    for (int word = 0; word < kWidth / 64; ++word) {
      for (const int index : Members(games_[word])) visit((word * 64) + index);
    }
  }

 private:
  std::array<std::uint64_t, kWidth / 64> games_{};
};

constexpr ByHorse<std::uint32_t> by_horse(auto number_of) {
  ByHorse<std::uint32_t> table{};
  for (int horse = 0; horse < kHorses; ++horse) table[horse] = number_of(horse);
  return table;
}

constexpr auto kBoxesOf = by_horse([](int horse) { return kNumbered[horse]; });
constexpr auto kNeighboursOf = by_horse([](int horse) { return kNeighbouringCells[horse]; });
constexpr auto kMovements =
    by_horse([](int face) { return kMovementDie[face % kMovementDie.size()]; });

}  // namespace

class Lanes {
 public:
  explicit Lanes(const Game& game)
      : game_(game),
        prices_(by_horse([&](int horse) { return game.stable()[horse].price; })),
        abilities_(by_horse([&](int horse) { return set_of(game.stable()[horse].ability); })) {
    for (int horse = 0; horse < kHorses; ++horse) {
      minus_prices_ |= Packed{128 - prices_[horse]} << (8 * horse);
    }
  }

  void play(const Deals& deals, std::uint32_t rotation) {
    deal(deals, rotation);
    int roller = 0;
    for (round_ = 1; live_ != 0; ++round_, roller = seat_after(roller, 1, game_.players())) {
      roll();
      for (int steps = 0; steps < game_.players(); ++steps) {
        play_turn(seat_after(roller, steps, game_.players()));
      }
      for (const int index : Members(live_)) {
        Group& group = groups_[index];
        group.playing = is_less(all(kHorses - kPlaces), Census<kHorses>(group.racing).count());
        live_ &= ~(std::uint64_t{lanes_of(group.playing) == 0} << index);
      }
    }
  }

  Outcome outcome(int game) {
    const auto [group, lane, state] = locate(game);
    state.race.positions = group.positions.get(lane);
    for (int seat = 0; seat < game_.players(); ++seat) {
      const SheetLanes& lanes = group.sheets[seat];
      Sheet& sheet = state.sheets[seat];
      sheet.cash = lanes.cash[lane];
      sheet.ticked = lanes.ticked[lane];
      sheet.owned = lanes.owned[lane];
      sheet.abilities = lanes.abilities[lane];
      for (int horse = 0; horse < kHorses; ++horse) {
        sheet.bets[horse] =
            std::min<std::uint32_t>(sheet.bets[horse] + lanes.bets[horse][lane], kMostMoney);
      }
    }
    return game_.outcome(state);
  }

 private:
  struct Place {
    Group& group;
    unsigned lane;
    State& state;
  };
  Place locate(unsigned game) { return {groups_[game / kLanes], game % kLanes, states_[game]}; }

  // The last group is filled up with further deals, which nobody reads.
  void deal(const Deals& deals, std::uint32_t rotation) {
    const int groups = (deals.count + kLanes - 1) / kLanes;
    live_ = ~std::uint64_t{0} >> (64 - groups);
    for (const int index : Members(live_)) {
      Group& group = groups_[index];
      group.positions = Wide::of(0);
      group.marks = Wide::of(std::bit_cast<Packed>(game_.first_marks_));
      group.racing = group.unowned = all(kAllHorses);
      group.playing = ~Words{};
      for (int seat = 0; seat < game_.players(); ++seat) {
        SheetLanes& sheet = group.sheets[seat];
        sheet.next_draw = Wide::of(seat_origin(rotation, seat) + kDrawStep);
        sheet.cash = all(kStartingCash);
        sheet.abilities = sheet.owned = all(0);
        sheet.wilds = all(kWilds);
        sheet.bets.fill(all(0));
      }
    }
    for (int game = 0; game < groups * kLanes; ++game) {
      const auto [group, lane, state] = locate(game);
      Chance chance{deal_key(deals.seed, deals.first + game)};
      game_.set_up(state, chance);
      group.key.set(lane, chance.key);
      for (int seat = 0; seat < game_.players(); ++seat) {
        group.sheets[seat].ticked[lane] = state.sheets[seat].ticked;
        group.sheets[seat].backed[lane] = state.sheets[seat].backed;
      }
    }
  }

  // Each step runs over all groups before the next begins, so that their work overlaps.
  void roll() {
    const Wide horse_die = Wide::of(chance_origin(kHorseRoll) + (round_ * kDrawStep));
    const Wide movement_die = Wide::of(chance_origin(kMovementRoll) + (round_ * kDrawStep));
    for (const int index : Members(live_)) {
      Group& group = groups_[index];
      group.rolled = below(group.key, horse_die, all(kHorses));
      group.movement =
          look_up(kMovements, below(group.key, movement_die, all(kMovementDie.size())));
    }
    Detours at_the_finish;
    for (const int index : Members(live_)) {
      Group& group = groups_[index];
      const Words movers = group.racing & group.playing;
      const Wide moved =
          group.positions + Wide::ones_of(group.marks.byte(group.rolled) & movers) +
          Wide::in_byte(group.rolled, group.movement & -((movers >> group.rolled) & 1));
      const Words is_clear =
          is_zero((moved + Wide::of((128 - kFinish) * kOneEach)).top_bits() & movers);
      group.positions = {either(is_clear, moved.low, group.positions.low),
                         either(is_clear, moved.high, group.positions.high)};
      at_the_finish.set(index, ~is_clear);
    }
    at_the_finish.for_each([&](int game) {
      const auto [group, lane, state] = locate(game);
      race_to_state(group, lane, state);
      state.race.run(group.rolled[lane], group.movement[lane]);
      state.round = std::min<std::uint64_t>(round_, kMostRounds);
      race_to_lane(state, group, lane);
    });
  }

  [[gnu::noinline]] void play_turn(int seat) {
    Detours with_die_ability;
    Detours with_more_to_do;
    for (const int index : Members(live_)) with_die_ability.set(index, offer(groups_[index], seat));
    for (const int index : Members(live_)) draw(groups_[index], seat);
    for (const int index : Members(live_)) choose(groups_[index]);
    for (const int index : Members(live_))
      with_more_to_do.set(index, write_down(groups_[index], seat));
    for (const int index : Members(live_)) mark(groups_[index], seat);
    with_die_ability.for_each([&](int game) {
      detour(game, seat, [&](State& state, Action) { return game_.begin_turn(state); });
    });
    with_more_to_do.for_each([&](int game) {
      detour(game, seat,
             [&](State& state, Action action) { return game_.after_action(state, action); });
    });
  }

  // Game::offer_actions. Returns the games whose whole turn is a detour.
  Words offer(Group& group, int seat) const {
    SheetLanes& sheet = group.sheets[seat];
    const Words no_die_ability = is_zero(sheet.abilities & look_up(kDieAbilities, group.rolled));
    const Words in_turn = group.playing & no_die_ability;
    const Words past_the_line =
        (group.positions + Wide::of((128 - kNoBetLine) * kOneEach)).top_bits();
    const Words open_to_bets = group.racing & (~past_the_line | sheet.helmets());
    const Words cash = at_most(sheet.cash, kMostOnCard) * kByteOnes;
    const Words affordable = (Wide{cash, cash} + Wide::of(minus_prices_)).top_bits();
    const Words stakes = ~(~Words{} << (at_most(sheet.cash, kLargestBet) * 8));
    const Words bets =
        ((open_to_bets * 0x010101) & stakes) | ((open_to_bets & sheet.free_to_back()) * 0x010101);
    group.without_a_wild = {look_up(kBoxesOf, group.rolled) |
                                (look_up(kNeighboursOf, group.rolled) & sheet.can(kScatterShot)),
                            kByteOnes << group.rolled};
    const Words has_wild = ~is_zero(sheet.wilds);
    group.legal = {~sheet.ticked & (group.without_a_wild.low | has_wild),
                   ((group.racing & group.unowned & affordable) | (bets << kHorses)) &
                       (group.without_a_wild.high | has_wild)};
    const Words is_stuck = is_zero(group.legal.low | group.legal.high);
    sheet.wilds = at_most(sheet.wilds + (in_turn & is_stuck & 1), kWilds);
    group.acting = in_turn & ~is_stuck;
    return group.playing & ~no_die_ability;
  }

  static void draw(Group& group, int seat) {
    Wide& next_draw = group.sheets[seat].next_draw;
    const Words in_low = Census<32>(group.legal.low).count();
    const Words rank = below(group.key, next_draw, in_low + Census<32>(group.legal.high).count());
    next_draw.advance(kDecisionStep, group.acting);
    const Words is_low = is_less(rank, in_low);
    group.legal.low = either(is_low, group.legal.low, group.legal.high);
    group.rank = rank - (in_low & ~is_low);
    group.action = 32 & ~is_low;
  }
  static void choose(Group& group) { group.action |= Census<32>(group.legal.low).nth(group.rank); }

  // Game::write_down. Returns the games with more to do than a mark, and leaves the others that
  // took a jersey `acting`.
  Words write_down(Group& group, int seat) const {
    SheetLanes& sheet = group.sheets[seat];
    const Words action = group.action;
    const auto is_from = [&](Action first) {
      return group.acting & is_less(all(first - 1), action);
    };
    const Words from_helmet = is_from(kHelmet);
    const Words from_jersey = is_from(kJersey);
    const Words from_buy = is_from(kBuy);
    const Words is_bet = is_from(kBet);
    const Words chosen = 1 << (action % 32);
    const Words horse = action % kHorses;
    sheet.wilds += group.acting & is_zero(chosen & either(from_buy, group.without_a_wild.high,
                                                          group.without_a_wild.low));
    sheet.ticked |= chosen & group.acting & ~from_buy;
    const Words dollars = is_bet & ((action - kBuy) / kHorses);
    sheet.cash -= dollars & is_zero(sheet.free_to_back() & (1 << horse));
    const Words is_buy = from_buy & ~is_bet;
    const Words gained = is_buy & look_up(abilities_, horse);
    sheet.cash -= is_buy & look_up(prices_, horse);
    sheet.abilities |= gained;
    sheet.owned |= is_buy & (1 << horse);
    group.unowned &= ~sheet.owned;
    sheet.backed |= is_bet & (1 << horse);
#pragma GCC unroll 8
    for (unsigned other = 0; other < kHorses; ++other)
      sheet.bets[other] += dollars & Words(horse == other);

    const Words ends_line = is_zero((row_through(0) << (action & 12)) & ~sheet.ticked) |
                            is_zero((column_through(0) << (action & 3)) & ~sheet.ticked);
    const Words ends_set = -((sheet.ticked >> kJersey & sheet.helmets()) >> horse & 1);
    const Words is_jersey = from_jersey & ~from_buy;
    const Words has_more =
        (group.acting & ~from_helmet & ends_line) |
        (from_helmet & ~from_buy & ends_set & sheet.can(kProductPlacement)) |
        (is_jersey &
         (sheet.can(kDoubleCrosser) |
          (sheet.can(kStickyFingers) & is_zero((group.unowned | sheet.owned) & (1 << horse))))) |
        ~is_zero(gained & set_of(kMiracleWorker, kPartnerInCrime)) |
        (is_bet & sheet.can(kFancyHat, kPayItForward, kStrungAlong));
    group.acting = is_jersey & ~has_more;
    return has_more;
  }

  static void mark(Group& group, int seat) {
    Wide& next_draw = group.sheets[seat].next_draw;
    const Words card = group.action % kHorses;
    const Census<kHorses> unmarked(group.marks.byte(card) ^ kAllHorses);
    const Words horse = unmarked.nth(below(group.key, next_draw, unmarked.count()));
    next_draw.advance(kDecisionStep, group.acting & is_less(all(1), unmarked.count()));
    const Wide added = Wide::in_byte(card, group.acting & (1 << horse));
    group.marks = {group.marks.low | added.low, group.marks.high | added.high};
  }

  static void race_to_state(const Group& group, int lane, State& state) {
    state.race.positions = group.positions.get(lane);
    state.race.marks = std::bit_cast<ByHorse<Horses>>(group.marks.get(lane));
  }

  static void race_to_lane(const State& state, Group& group, int lane) {
    group.positions.set(lane, state.race.positions);
    group.marks.set(lane, std::bit_cast<Packed>(state.race.marks));
    group.racing[lane] = state.race.racing;
  }

  // Plays the rest of a turn by the ordinary rules, from the step `begin`.
  [[gnu::noinline]] void detour(int game, int seat, auto begin) {
    const auto [group, lane, state] = locate(game);
    SheetLanes& lanes = group.sheets[seat];
    Sheet& sheet = state.sheets[seat];
    race_to_state(group, lane, state);
    state.turn = seat;
    state.rolled = group.rolled[lane];
    sheet.ticked = lanes.ticked[lane];
    sheet.backed = lanes.backed[lane];
    sheet.abilities = lanes.abilities[lane];
    state.unowned = group.unowned[lane];
    sheet.wilds = lanes.wilds[lane];
    for (int other = 0; other < game_.players(); ++other) {
      state.sheets[other].cash = group.sheets[other].cash[lane];
      state.sheets[other].owned = group.sheets[other].owned[lane];
    }

    const Action action = group.action[lane];
    std::uint64_t next_draw = lanes.next_draw.get(lane);
    for (bool is_asked = begin(state, action); is_asked; next_draw += kDecisionStep) {
      Rng rng(group.key.get(lane), next_draw - kDrawStep);
      is_asked = game_.decide(state, Game::random_action(state, seat, rng));
    }

    race_to_lane(state, group, lane);
    lanes.next_draw.set(lane, next_draw);
    lanes.ticked[lane] = sheet.ticked;
    lanes.backed[lane] = sheet.backed;
    lanes.wilds[lane] = sheet.wilds;
    lanes.abilities[lane] = sheet.abilities;
    lanes.owned[lane] = sheet.owned;
    group.unowned[lane] = state.unowned;
    for (int other = 0; other < game_.players(); ++other)
      group.sheets[other].cash[lane] = state.sheets[other].cash;
  }

  const Game& game_;
  ByHorse<std::uint32_t> prices_;
  ByHorse<Abilities> abilities_;
  Packed minus_prices_ = 0;  // added to a player's cash, it carries into each affordable top bit
  std::uint64_t live_ = 0;   // the groups with a game still going
  std::uint64_t round_ = 0;
  std::array<Group, kGroups> groups_;
  std::array<State, kWidth> states_;
};

bool Game::play_lanes(Names bots, const Deals& deals, std::uint32_t rotation,
                      Columns& columns) const {
  if (std::ranges::count(bots, "random") != players_) return false;
  const auto lanes = std::make_unique<Lanes>(*this);
  for (int first = 0; first < deals.count; first += kWidth) {
    const int count = std::min(kWidth, deals.count - first);
    lanes->play({deals.seed, deals.first + first, count}, rotation);
    for (int game = 0; game < count; ++game)
      columns.set(first + game, lanes->outcome(game), players_);
  }
  return true;
}

}  // namespace playout::longshot
