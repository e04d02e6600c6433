// Random games, many side by side. One game alone mostly waits, for its last step's result or after
// a mispredicted die. Here the common steps run on vectors (steps.hpp). A game that meets anything
// else (the finish, a bonus, an ability) leaves its lane for a detour through the ordinary rules.
#include <algorithm>
#include <memory>

#include "games/longshot/kernels/kernels.hpp"
#include "games/longshot/kernels/steps.hpp"

namespace playout::longshot {
namespace {

using namespace words;

constexpr int kWidth = 128;  // games at once: few enough to stay in the nearest caches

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

}  // namespace

class Lanes {
 public:
  explicit Lanes(const Game& game) : game_(game), steps_(game.stable()) {}

  void play(const Deals& deals, std::uint32_t rotation, const State* from) {
    is_shared_ = false;
    const int games =
        deal(deals.count, from, [&](int game) { return deal_key(deals.seed, deals[game]); });
    for (int seat = 0; seat < game_.players(); ++seat)
      begin_stream(seat, seat_origin(rotation, seat));
    if (from == nullptr) return play_rounds(0, 0);
    play_on(games, *from, [](State&, Action) { return true; });
  }

  void play(std::span<const std::uint64_t> keys, int count, const State& from, Action first) {
    is_shared_ = true;
    const int games = deal(count, &from, [&](int game) { return keys[game]; });
    begin_stream(0, seat_origin(0, from.turn));
    play_on(games, from, [&](State& state, Action) { return game_.decide(state, first); });
  }

  void write(int count, int first_row, Columns& columns) {
    for (int game = 0; game < count; ++game)
      columns.set(first_row + game, outcome(game), game_.players());
  }

  // After `write`, which has fetched what counts for the score.
  const State& ending(int game) {
    const auto [group, lane, state] = locate(game);
    race_to_state(group, lane, state);
    state.unowned = group.unowned[lane];
    for (int seat = 0; seat < game_.players(); ++seat) {
      state.sheets[seat].backed = group.sheets[seat].backed[lane];
      state.sheets[seat].wilds = group.sheets[seat].wilds[lane];
    }
    state.turn = state.roller;
    Game::finish(state);
    return state;
  }

 private:
  void play_on(int games, const State& from, auto begin) {
    const int players = game_.players();
    for (int game = 0; game < games; ++game) detour(game, from.turn, begin);
    finish_round(from.roller, 1 + ((from.turn - from.roller + players) % players));
    play_rounds(seat_after(from.roller, 1, players), from.round);
  }

  void play_rounds(int roller, int played) {
    for (std::uint64_t rolls = 1; live_ != 0;
         ++rolls, roller = seat_after(roller, 1, game_.players())) {
      roll(roller, rolls, rolls + played);
      finish_round(roller, 0);
    }
  }

  Stream stream_of(int seat) const {
    return is_shared_ ? Stream{0, kDrawStep} : Stream{seat, kDecisionStep};
  }

  void begin_stream(int index, std::uint64_t origin) {
    each_group([&](Group& group) { group.next_draws[index] = Wide::of(origin + kDrawStep); });
  }

  Outcome outcome(int game) {
    const auto [group, lane, state] = locate(game);
    state.race.positions = group.positions.get(lane);
    for (int seat = 0; seat < game_.players(); ++seat) {
      const Sheets& sheets = group.sheets[seat];
      Sheet& sheet = state.sheets[seat];
      sheet.cash = sheets.cash[lane];
      sheet.ticked = sheets.ticked[lane];
      sheet.owned = sheets.owned[lane];
      sheet.abilities = sheets.abilities[lane];
      for (int horse = 0; horse < kHorses; ++horse) {
        sheet.bets[horse] =
            std::min<std::uint32_t>(sheet.bets[horse] + sheets.bets[horse][lane], kMostMoney);
      }
    }
    return game_.outcome(state);
  }

  struct Place {
    Group& group;
    unsigned lane;
    State& state;
  };
  Place locate(unsigned game) { return {groups_[game / kLanes], game % kLanes, states_[game]}; }

  // The last group is filled up with further games, which nobody reads. Returns how many are dealt.
  int deal(int count, const State* from, auto key_of) {
    const int groups = (count + kLanes - 1) / kLanes;
    live_ = ~std::uint64_t{0} >> (64 - groups);
    for (int game = 0; game < groups * kLanes; ++game) {
      const auto [group, lane, state] = locate(game);
      Chance chance{key_of(game)};
      if (from != nullptr) {
        state = *from;
      } else {
        game_.set_up(state, chance);
      }
      group.key.set(lane, chance.key);
      for (int seat = 0; seat < game_.players(); ++seat) {
        group.sheets[seat].ticked[lane] = state.sheets[seat].ticked;
        group.sheets[seat].backed[lane] = state.sheets[seat].backed;
      }
    }
    each_group([&](Group& group) { fill_in_alike(group, states_[0]); });
    return groups * kLanes;
  }

  // All that starting cards do not change.
  void fill_in_alike(Group& group, const State& state) const {
    group.positions = Wide::of(state.race.positions);
    group.marks = Wide::of(std::bit_cast<Packed>(state.race.marks));
    group.racing = all(state.race.racing);
    group.unowned = all(state.unowned);
    group.rolled = all(state.rolled);
    group.playing = ~Words{};
    for (int seat = 0; seat < game_.players(); ++seat) {
      Sheets& sheets = group.sheets[seat];
      const Sheet& sheet = state.sheets[seat];
      sheets.cash = all(sheet.cash);
      sheets.abilities = all(sheet.abilities);
      sheets.owned = all(sheet.owned);
      sheets.wilds = all(sheet.wilds);
      sheets.bets.fill(all(0));
    }
  }

  // A step runs over all groups before the next begins, so that their work overlaps.
  void each_group(auto step) {
    for (const int index : Members(live_)) step(groups_[index]);
  }

  Detours left_by(auto step) {
    Detours detours;
    for (const int index : Members(live_)) detours.set(index, step(groups_[index]));
    return detours;
  }

  void roll(int roller, std::uint64_t rolls, std::uint64_t round) {
    each_group([&](Group& group) { Steps::roll(group, rolls); });
    const Detours at_the_finish = left_by([](Group& group) { return Steps::run(group); });
    at_the_finish.for_each([&](int game) {
      const auto [group, lane, state] = locate(game);
      race_to_state(group, lane, state);
      // The last round has a finish, so these are right at the end.
      state.round = std::min<std::uint64_t>(round, kMostRounds);
      state.roller = roller;
      state.rolled = group.rolled[lane];
      state.movement = group.movement[lane];
      state.race.run(state.rolled, state.movement);
      race_to_lane(state, group, lane);
    });
  }

  void finish_round(int roller, int turns_played) {
    for (int steps = turns_played; steps < game_.players(); ++steps) {
      play_turn(seat_after(roller, steps, game_.players()));
    }
    for (const int index : Members(live_)) {
      Group& group = groups_[index];
      group.playing = is_less(all(kHorses - kPlaces), Census<kHorses>(group.racing).count());
      live_ &= ~(std::uint64_t{lanes_of(group.playing) == 0} << index);
    }
  }

  void play_turn(int seat) {
    const Stream stream = stream_of(seat);
    const Detours with_die_ability =
        left_by([&](Group& group) { return steps_.offer_actions(group, group.sheets[seat]); });
    each_group([&](Group& group) { Steps::draw_rank(group, stream); });
    each_group([](Group& group) { Steps::find_action(group); });
    const Detours with_more_to_do =
        left_by([&](Group& group) { return steps_.write_down(group, group.sheets[seat]); });
    each_group([&](Group& group) { Steps::mark(group, stream); });
    with_die_ability.for_each([&](int game) {
      detour(game, seat, [&](State& state, Action) { return game_.begin_turn(state); });
    });
    with_more_to_do.for_each([&](int game) {
      detour(game, seat,
             [&](State& state, Action action) { return game_.after_action(state, action); });
    });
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
  void detour(int game, int seat, auto begin) {
    const auto [group, lane, state] = locate(game);
    Sheets& sheets = group.sheets[seat];
    Sheet& sheet = state.sheets[seat];
    race_to_state(group, lane, state);
    state.turn = seat;
    state.rolled = group.rolled[lane];
    sheet.ticked = sheets.ticked[lane];
    sheet.backed = sheets.backed[lane];
    sheet.abilities = sheets.abilities[lane];
    state.unowned = group.unowned[lane];
    sheet.wilds = sheets.wilds[lane];
    for (int other = 0; other < game_.players(); ++other) {
      state.sheets[other].cash = group.sheets[other].cash[lane];
      state.sheets[other].owned = group.sheets[other].owned[lane];
    }

    const Action action = group.action[lane];
    const Stream stream = stream_of(seat);
    std::uint64_t next_draw = group.next_draws[stream.index].get(lane);
    for (bool is_asked = begin(state, action); is_asked; next_draw += stream.step) {
      Rng rng(group.key.get(lane), next_draw - kDrawStep);
      is_asked = game_.decide(state, Game::random_action(state, seat, rng));
    }

    race_to_lane(state, group, lane);
    group.next_draws[stream.index].set(lane, next_draw);
    sheets.ticked[lane] = sheet.ticked;
    sheets.backed[lane] = sheet.backed;
    sheets.wilds[lane] = sheet.wilds;
    sheets.abilities[lane] = sheet.abilities;
    sheets.owned[lane] = sheet.owned;
    group.unowned[lane] = state.unowned;
    for (int other = 0; other < game_.players(); ++other) {
      group.sheets[other].cash[lane] = state.sheets[other].cash;
    }
  }

  const Game& game_;
  Steps steps_;
  bool is_shared_ = false;  // whether all seats draw from one stream
  std::uint64_t live_ = 0;  // the groups with a game still going
  std::array<Group, kWidth / kLanes> groups_;
  std::array<State, kWidth> states_;
};

template <int Number>
bool lanes_of_deals(OnPath<Number> /*path*/, const Game& game, std::span<const PolicyId> policies,
                    const Deals& deals, std::uint32_t rotation, const State* from, Columns& columns,
                    const Endings<State>& endings) {
  if (std::ranges::count(policies, kUniformPolicy) != game.players()) return false;
  if (deals.count < kFewestInLanes) return false;
  const auto lanes = std::make_unique<Lanes>(game);
  for (int first = 0; first < deals.count; first += kWidth) {
    const int count = std::min(kWidth, deals.count - first);
    lanes->play(deals.part(first, count), rotation, from);
    lanes->write(count, first, columns);
    for (int game = 0; endings && game < count; ++game) endings(first + game, lanes->ending(game));
  }
  return true;
}

template <int Number>
void lanes_of_worlds(OnPath<Number> /*path*/, const Game& game, const View& view, Action action,
                     const Worlds& worlds, Columns& columns) {
  Rng unused;  // nothing is hidden
  const State from = game.sample(view, unused);
  const auto lanes = std::make_unique<Lanes>(game);
  for (int first = 0; first < worlds.count; first += kWidth) {
    const int count = std::min(kWidth, worlds.count - first);
    lanes->play(std::span(worlds.keys).subspan(first), count, from, action);
    lanes->write(count, first, columns);
  }
}

template bool lanes_of_deals(ThisPath, const Game&, std::span<const PolicyId>, const Deals&,
                             std::uint32_t, const State*, Columns&, const Endings<State>&);
template void lanes_of_worlds(ThisPath, const Game&, const View&, Action, const Worlds&, Columns&);

}  // namespace playout::longshot
