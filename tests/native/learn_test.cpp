// The arithmetic of learning, which Python sees only through the strength of a model.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <vector>

#include "core/chance.hpp"
#include "core/logistic.hpp"
#include "games/longshot/bots/race_odds.hpp"
#include "guided/normal_form.hpp"
#include "learn/descent.hpp"
#include "learn/forward.hpp"

namespace playout {
namespace {

bool is_near(double found, double expected, double tolerance) {
  return std::abs(found - expected) <= tolerance;
}

void the_logistic_curve_is_libms() {
  for (int tenths = -160; tenths <= 160; ++tenths) {
    const float x = static_cast<float>(tenths) / 10;
    assert(is_near(exponential(x) / std::exp(x), 1, 1e-3));
    assert(is_near(logistic(x), 1 / (1 + std::exp(-x)), 1e-5));
  }
}

void even_luck_shows_each_face_equally_often() {
  std::array<int, 6> faces{};
  for (int world = 0; world < 24; ++world) ++faces[EvenLuck({mix(world)}, world, 24).below(0, 6)];
  assert((faces == std::array{4, 4, 4, 4, 4, 4}));
}

// Rock beats scissors twice over, so both play paper half of the time. The fourth choice only
// loses.
void a_matrix_game_is_solved() {
  NormalForm form{.players = 2, .choices = {4, 3}, .payoffs = {}};
  form.payoffs[0] = {0, 1, -2, -3, -1, 0, 1, -3, 2, -1, 0, -3};
  for (const float payoff : form.payoffs[0]) form.payoffs[1].push_back(-payoff);
  std::array<Mixtures, 3> solutions;
  solve_by_regrets(OnPath<0>(), form, 400, solutions[0]);
  for (const int player : {0, 1}) solve_zero_sum(OnPath<0>(), form, player, solutions[1 + player]);
  for (const Mixtures& mixtures : solutions) {
    for (int player = 0; player < 2; ++player) {
      for (int choice = 0; const double share : {0.25, 0.5, 0.25}) {
        assert(is_near(mixtures[player][choice], share, 1e-3));
        ++choice;
      }
    }
    assert(mixtures[0][3] == 0);
  }
}

// Payoffs of few values make ties, in which the simplex method could go round in circles.
void no_answer_gains_against_a_zero_sum_solution() {
  Rng rng(1, 0);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto rows = 1 + static_cast<int>(rng.below(13));
    const auto columns = 1 + static_cast<int>(rng.below(13));
    NormalForm form{.players = 2, .choices = {rows, columns}, .payoffs = {}};
    const unsigned values = trial % 2 == 0 ? 3 : 1000;
    for (int cell = 0; cell < form.cells(); ++cell) {
      form.payoffs[0].push_back(static_cast<float>(rng.below(values)) / static_cast<float>(values));
    }
    Mixtures mixtures;
    solve_zero_sum(OnPath<0>(), form, 0, mixtures);
    std::vector<double> of_rows(rows);
    std::vector<double> of_columns(columns);
    for (int cell = 0; cell < form.cells(); ++cell) {
      of_rows[cell % rows] += form.payoffs[0][cell] * mixtures[1][cell / rows];
      of_columns[cell / rows] += form.payoffs[0][cell] * mixtures[0][cell % rows];
    }
    assert(is_near(std::ranges::max(of_rows), std::ranges::min(of_columns), 0.02));
  }
}

// Each player does best to pick its own number, whatever the others do.
void three_players_each_get_their_own_digit() {
  NormalForm form{.players = 3, .choices = {2, 3, 4}, .payoffs = {}};
  for (int cell = 0; cell < form.cells(); ++cell) {
    const std::array choices{cell % 2, cell / 2 % 3, cell / 6};
    for (int player = 0; player < 3; ++player) {
      form.payoffs[player].push_back(choices[player] == player ? 1 : 0);
    }
  }
  Mixtures mixtures;
  solve_by_regrets(OnPath<0>(), form, 50, mixtures);
  for (int player = 0; player < 3; ++player) assert(mixtures[player][player] == 1);
}

int describe_pair(int own, int rival, Description& description) {
  Describer out(description);
  out.begin(Role::kOwn);
  out.one_of(own, 2);
  out.begin_another(Role::kRival, 0.5F);
  out.one_of(rival, 2);
  return out.finish({.lead = 1, .spread = 2, .unit = 2});
}

Worth exclusive_or(int own, int rival) { return own != rival ? Worth{3, 0.2F} : Worth{-1, 0.7F}; }

// No sum of the parts gives this, and the shares go against the leads.
void a_network_learns_what_takes_both_layers() {
  Description description;
  Student student{Network(describe_pair(0, 0, description), 2 * kStrip), {}};
  student.network.randomise(1);
  student.mean_squares.resize(student.network.rows().size());
  std::vector<Lesson> lessons;
  for (int own = 0; own < 2; ++own) {
    describe_pair(own, 0, description);
    lessons.push_back({{description, exclusive_or(own, 0)}, std::nullopt});
    describe_pair(own, 1, description);
    lessons.back().twin.emplace(description, exclusive_or(own, 1));
  }
  const std::array<const Lesson*, 2> order{&lessons.front(), &lessons.back()};
  for (int pass = 0; pass < 1500; ++pass) study(OnPath<0>(), student, order, 5e-4F);
  Forward remembering(student.network);
  for (const int both : {0, 1, 3, 2, 2, 0}) {
    Forward fresh(student.network);
    describe_pair(both / 2, both % 2, fresh.next_description());
    describe_pair(both / 2, both % 2, remembering.next_description());
    const Worth worth = fresh.run();
    const Worth again = remembering.run();
    assert(worth.lead == again.lead && worth.share == again.share);
    assert(is_near(worth.lead, exclusive_or(both / 2, both % 2).lead, 0.2));
    assert(is_near(worth.share, exclusive_or(both / 2, both % 2).share, 0.05));
  }
}

PolicyShape describe_two_moves(int position, MoveDescription& description) {
  static constexpr std::array kKinds{2};
  MoveDescriber out(description, 2, kKinds);
  out.one_of(position, 2);
  for (const int move : {0, 1}) {
    out.begin_move(0);
    out.one_of(move, 2);
  }
  return out.finish(1);
}

// The better move depends on the position, which no sum of the inputs can tell.
void a_policy_learns_its_targets() {
  MoveDescription description;
  Student student{Network(1, kStrip, describe_two_moves(0, description)), {}};
  student.network.randomise(1);
  student.mean_squares.resize(student.network.rows().size());
  std::vector<MoveLesson> lessons;
  for (const int position : {0, 1}) {
    describe_two_moves(position, description);
    lessons.emplace_back(description, position ? std::vector{0.2F, 0.8F} : std::vector{0.8F, 0.2F});
  }
  const std::array<const MoveLesson*, 2> order{&lessons.front(), &lessons.back()};
  for (int pass = 0; pass < 1500; ++pass) study(OnPath<0>(), student, order, 5e-4F);
  for (const int position : {0, 1}) {
    describe_two_moves(position, description);
    std::array<float, 2> weights{};
    weigh_moves(OnPath<0>(), student.network, description, weights);
    assert(weights[position] == 1 && is_near(weights[1 - position], 0.25, 0.05));
  }
}

void the_odds_of_a_race_are_those_of_many_races() {
  using namespace longshot;
  constexpr int kRaces = 4000;
  Rng rng(1, 0);
  const auto roll = [&](Race& race) {
    const auto horse = static_cast<int>(rng.below(kHorses));
    race.run(horse, kMovementDie[rng.below(kMovementDie.size())]);
  };
  for (Race race{.marks = {6, 12, 1, 3, 33, 2, 128, 5}}; !race.is_decided();) {
    std::array<ByHorse<double>, kPlaces + 1> seen{};
    double rounds = 0;
    for (int trial = 0; trial < kRaces; ++trial) {
      Race rest = race;
      for (; !rest.is_decided(); rounds += 1.0 / kRaces) roll(rest);
      for (const int horse : Members(rest.past_the_line())) {
        seen[(rest.place(horse) + kPlaces) % (kPlaces + 1)][horse] += 1.0 / kRaces;
      }
    }
    const RaceOdds odds(race);
    assert(is_near(odds.rounds_left, rounds, 1 + (0.1 * rounds)));
    for (int horse = 0; horse < kHorses; ++horse) {
      assert(is_near(odds.also_ran[horse], seen[kPlaces][horse], 0.15));
      for (int place = 0; place < kPlaces; ++place) {
        assert(is_near(odds.chance[place][horse], seen[place][horse], 0.1));
      }
    }
    for (int round = 0; round < 4 && !race.is_decided(); ++round) roll(race);
  }
}

}  // namespace
}  // namespace playout

int main() {  // NOLINT(bugprone-exception-escape): it fails the test
  using namespace playout;
  the_logistic_curve_is_libms();
  even_luck_shows_each_face_equally_often();
  a_matrix_game_is_solved();
  no_answer_gains_against_a_zero_sum_solution();
  three_players_each_get_their_own_digit();
  a_network_learns_what_takes_both_layers();
  a_policy_learns_its_targets();
  the_odds_of_a_race_are_those_of_many_races();
}
