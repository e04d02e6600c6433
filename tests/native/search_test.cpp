// What the search promises to other C++ code, and Python cannot see.
#include "search/search.hpp"

#include <cassert>
#include <cmath>
#include <map>
#include <string>
#include <string_view>

#include "games/copenhagen/copenhagen.hpp"
#include "games/gops/gops.hpp"
#include "pig/pig.hpp"

namespace playout {
namespace {

template <Game G>
G game_with(const Value::Map& options) {
  const Value resolved = resolve(G::options(), options, G::kName);
  return G(Reader(resolved));
}

// Seat 0 to move, and all that a search of it needs.
template <Game G>
struct Decision {
  Decision(const G& rules, const typename G::State& state, std::uint64_t seed)
      : game(rules), heuristic(game), rng(mix(seed), 0) {
    write_view(game, state, 0, view);
    game.legal(state, 0, legal);
  }
  Decision(const Decision&) = delete;
  Search<G> search(SearchSettings settings) {
    return {game, heuristic, view, legal, settings, rng};
  }

  G game;
  Heuristic<G> heuristic;
  Rng rng;
  typename G::View view{};
  ActionList legal;
};

Decision<gops::Game> opening_bid(std::uint64_t seed) {
  const auto game = game_with<gops::Game>({});
  Chance chance{mix(seed)};
  return {game, game.start(chance), seed};
}

Decision<pig::Game> roll_or_hold() { return {game_with<pig::Game>({}), {.at_stake = 10}, 1}; }

template <Game G>
void the_root_tells_of_each_action(Decision<G> decision, int own_rollouts) {
  auto search = decision.search({.iterations = 1000});
  const RootStatistics& found = search.run();
  assert(std::ssize(found.actions) == decision.legal.size());
  assert(std::ranges::is_sorted(found.actions, std::greater(), &ActionStatistics::probability));
  float probability = 0;
  int visits = 0;
  for (const ActionStatistics& one : found.actions) {
    assert(contains(decision.legal, one.action) && one.mean_reward > 0 && one.mean_reward < 1);
    assert(one.action != found.choice || one.probability > 0);
    probability += one.probability;
    visits += one.visits;
  }
  assert(std::abs(probability - 1) < 1e-5 && visits == own_rollouts);
}

// It plays as UniformPolicy does, but no kernel knows that.
struct MoveByMove : UniformPolicy<gops::Game> {};

void skipping_ahead_leaves_the_same_scores_and_streams() {
  for (const Value::Map& options : {Value::Map{},
                                    {{"cards", 1}},
                                    {{"cards", 2}, {"extra_deals", 3}},
                                    {{"ties", "discard"}, {"deals", 3}, {"series", "wins"}}}) {
    const auto game = game_with<gops::Game>(options);
    for (std::uint64_t deal = 0; deal < 500; ++deal) {
      SharedStream fast{{deal_key(1, deal)}, {deal_key(2, deal), 0}};
      gops::State skipped = game.start(fast.chance);
      SharedStream slow = fast;
      gops::State played = skipped;
      rollout(game, skipped, UniformPolicy<gops::Game>{game}, fast);
      rollout(game, played, MoveByMove{{game}}, slow);
      assert(skipped.scores == played.scores && skipped.deal == played.deal);
      assert(fast.chance.events == slow.chance.events);
      assert(fast.moves.position() == slow.moves.position());
    }
  }
}

// Every move, in several worlds, gives many states that differ in little, or only in secrets.
void copenhagens_keys_are_equal_just_when_its_views_are() {
  using G = copenhagen::Game;
  for (const Value::Map& options : {Value::Map{}, {{"players", 3}, {"rules", "end_card"}}}) {
    const auto game = game_with<G>(options);
    const Heuristic<G> heuristic(game);
    std::map<std::string, std::uint64_t> keys;
    std::map<std::uint64_t, std::string> views;
    std::size_t compared = 0;
    const auto compare = [&](const G::State& state) {
      for (const int seat : Members(game.to_act(state))) {
        G::View view;
        write_view(game, state, seat, view);
        const std::string bytes(reinterpret_cast<const char*>(&view), sizeof view);
        const std::uint64_t key = heuristic.information_key(state, seat);
        const bool agree = keys.try_emplace(bytes, key).first->second == key &&
                           views.try_emplace(key, bytes).first->second == bytes;
        assert(agree);
        ++compared;
      }
    };
    for (std::uint64_t deal = 0; deal < 3; ++deal) {
      World<G> world{};
      world.stream = {{deal_key(1, deal)}, {deal_key(2, deal), 0}};
      world.state = game.start(world.stream.chance);
      for (Rng& rng = world.stream.moves; game.to_act(world.state) != 0;) {
        const int seat = world.state.mover;
        G::View view;
        write_view(game, world.state, seat, view);
        ActionList legal;
        game.legal(world.state, seat, legal);
        for (const Action action : legal) {
          auto other = World<G>::sample(game, view, rng);
          compare(other.state);
          other.apply(game, seat, action);
          compare(other.state);
        }
        world.apply(game, seat, heuristic.rollout_action(world.state, seat, rng));
      }
    }
    assert(keys.size() > 1000 && compared > keys.size() + 1000);
  }
}

void make_an_illegal_move() {
  World<pig::Game> world{};
  world.apply(game_with<pig::Game>({}), 0, pig::kHold);
}

}  // namespace
}  // namespace playout

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): it fails the test
  using namespace playout;
  if (count > 1 && std::string_view(arguments[1]) == "--illegal-move") make_an_illegal_move();
  // 24 rollouts are pilots. In GOPS 38 rounds of sweeps follow, and half of each is the rival's.
  the_root_tells_of_each_action(roll_or_hold(), 1000 - 24);
  the_root_tells_of_each_action(opening_bid(1), 38 * 13);
  skipping_ahead_leaves_the_same_scores_and_streams();
  copenhagens_keys_are_equal_just_when_its_views_are();
}
