// What the searches get of a user's game beyond its rules: its `rate`, and quick random play.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/hash.hpp"
#include "foreign/game.hpp"

namespace playout::foreign {

class Heuristic {
 public:
  explicit Heuristic(const Game& game) : game_(game) {}

  bool has_ratings() const { return game_.definition().ratings_version != 0; }

  void rate(const State& state, int seat, Actions legal, std::span<float> ratings) const {
    game_.rate(state, seat, legal, ratings);
  }

  // Some moves are random, so that a poor `rate` neither blinds a search nor stalls a game.
  Action rollout_action(const State& state, int seat, Rng& rng) const {
    ActionList legal;
    game_.legal(state, seat, legal);
    if (!has_ratings() || legal.size() == 1 || rng.below(kOneRandomIn) == 0) {
      return legal[static_cast<int>(rng.below(legal.size()))];
    }
    return best(state, seat, legal, rng);
  }

  // Any of the best rated.
  Action best(const State& state, int seat, Actions legal, Rng& rng) const {
    std::array<float, kMaxActions> room;
    const std::span ratings(room.data(), legal.size());
    rate(state, seat, legal, ratings);
    const float highest = std::ranges::max(ratings);
    auto rank = rng.below(std::ranges::count(ratings, highest));
    std::size_t index = 0;
    while (ratings[index] != highest || rank-- > 0) ++index;
    return legal[index];
  }

  std::uint64_t information_key(const State& state, int seat) const {
    if (!game_.has_secrets())
      return hash_of(state.at(sizeof(Header)), state.size - sizeof(Header)) + mix(seat);
    View view;
    write_view(game_, state, seat, view);
    return hash_of(view.at(0), game_.view_size());
  }

 private:
  static constexpr int kOneRandomIn = 10;

  const Game& game_;
};

// It rates a sample, so that a `rate` which reads a secret gains nothing by that.
class Greedy {
 public:
  static constexpr std::string_view kName = "greedy";
  static constexpr std::string_view kSummary = "takes the action that the game's `rate` likes best";
  static constexpr int kVersion = 1;

  static Options options() { return {}; }
  Greedy(const Game& game, const Reader& /*options*/) : game_(game), heuristic_(game) {}

  Action operator()(const View& view, Actions legal, Rng& rng) const {
    return legal.size() == 1 ? legal.front()
                             : heuristic_.best(game_.sample(view, rng), view.seat, legal, rng);
  }

  Advice advise(const View& view, Actions legal, Rng& rng) const {
    std::vector<float> ratings(legal.size());
    heuristic_.rate(game_.sample(view, rng), view.seat, legal, ratings);
    return by_rating(any_of_the_best(legal, ratings), ratings);
  }

 private:
  const Game& game_;
  Heuristic heuristic_;
};

// Whole random games within the compiled rules. If one fails, they leave it to the engine, which
// plays it again move by move and so can say what went wrong. They keep no record of what each seat
// knows, and so cannot show endings.
struct Kernels {
  static bool skip_ahead(const Game& game, State& state, Chance& chance, Rng& rng);
  static bool play_lanes(const Game& game, std::span<const PolicyId> policies, Deals deals,
                         std::uint32_t rotation, const State* from, Columns& columns,
                         const Endings<State>& endings);
};

}  // namespace playout::foreign

namespace playout {

template <>
struct HeuristicOf<foreign::Game> : std::type_identity<foreign::Heuristic> {};
template <>
struct KernelsOf<foreign::Game> : std::type_identity<foreign::Kernels> {};

static_assert(Game<foreign::Game>);
static_assert(ChecksActions<foreign::Game>);
static_assert(NumbersActions<foreign::Game>);
static_assert(TellsLength<foreign::Game>);
static_assert(GuardsSampling<foreign::Game>);
static_assert(RatesActions<foreign::Game>);
static_assert(KeysInformation<foreign::Game>);
static_assert(SkipsAhead<foreign::Game>);
static_assert(PlaysLanes<foreign::Game>);

}  // namespace playout
