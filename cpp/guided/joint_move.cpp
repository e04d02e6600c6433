#include "guided/joint_move.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/cpu_path.hpp"
#include "core/interrupt.hpp"
#include "guided/sealed.hpp"

namespace playout::guided {
namespace {

constexpr int kMostWorlds = 6;  // of luck, which is exact for a die

int count_legal(const AnyGame& game, const void* state, int seat) {
  ActionList legal;
  game.legal(state, seat, legal);
  return legal.size();
}

Actions legal_in(Arena& arena, const AnyGame& game, const void* state, int seat) {
  ActionList legal;
  game.legal(state, seat, legal);
  return arena.copy_of(Actions(legal));
}

}  // namespace

int JointMove::cells_if_it_fits(const void* state, int seat, const Effort& effort, Rng rng) const {
  const Seats seats = game_.to_act(state);
  if (count_of(seats) < 2) return 0;
  int cells = 1;
  for (const int one : Members(seats)) {
    cells = std::min(cells * count_legal(game_, state, one), kMostCells + 1);
  }
  const bool is_small = count_of(seats) == 2 || cells * count_of(seats) <= effort.table;
  return cells <= kMostCells && is_small && is_known_to(game_, state, seat, rng) ? cells : 0;
}

int JointMove::face(std::vector<Storage> sealed, int choices) {
  const int cells = choices * static_cast<int>(sealed.size());
  if (game_.players() > 2 || cells > kMostCells) return 0;
  sealed_ = std::move(sealed);
  return cells;
}

Task JointMove::set_out(const void* state, int seat, Actions own) {
  arena_.clear();
  state_ = state;
  movers_ = game_.to_act(state);
  seats_ = sealed_.empty() ? movers_ : first_bits(2);
  form_.players = count_of(seats_);
  const bool asks_prior = judge_.guides().prior && judge_.guides().prior->may_rule_out;
  const std::span<Menu> menus = arena_.take_many<Menu>(form_.players);
  if (!sealed_.empty()) {
    const std::span<Action> places = arena_.take_many<Action>(sealed_.size());
    std::iota(places.begin(), places.end(), 0);
    menus[1 - seat] = {places, {}};
  }
  for (const int one : Members(movers_)) {
    Menu& menu = menus[player_of(one)];
    menu = one == seat && !own.empty() ? Menu{own, {}}
           : asks_prior                ? judge_.weigh(state, one, arena_)
                                       : Menu{legal_in(arena_, game_, state, one), {}};
  }
  co_await judge_.answers();
  for (int player = 0; player < form_.players; ++player) {
    const Menu& menu = menus[player];
    actions_[player] = menu.weights.empty() ? menu.actions : judge_.allowed(menu, 0, arena_);
    form_.choices[player] = static_cast<int>(actions_[player].size());
  }
  for (int player = 0; player < form_.players; ++player) worths_[player].assign(cells(), {});
}

Task JointMove::judge(const void* state, int seat, Actions own, Effort effort, Rng& rng) {
  co_await set_out(state, seat, own);
  if (!judge_.has_value()) co_return;
  const ValueGuide& value = *judge_.guides().value;
  const bool is_mirrored =
      game_.players() == 2 && value.is_model && (value.is_zero_sum || 2 * cells() > effort.table);
  const Seats judged = is_mirrored ? bit(seat) : seats_;
  void* const next = arena_.take(game_.traits().state_size);
  const bool is_before_luck = judge_.judges_before_luck();
  const bool may_end = std::ranges::max(std::span(form_.choices).first(form_.players)) <= 2;
  const int worlds = is_before_luck || !value.is_model || !has_luck(next)
                         ? 1
                         : std::min(effort.worlds, kMostWorlds);
  const int all = cells();
  for (int world = 0; world < worlds; ++world) {
    const EvenLuck shared({rng.new_key()}, world, worlds);
    // Seat by seat, so that a model sees more parts stay the same from one position to the next.
    for (const int one : Members(judged)) {
      for (int cell = 0; cell < all; ++cell) {
        game_.copy(start_of(cell), next);
        if (!may_end || !play_to_the_end(next, cell)) {
          EvenLuck luck = shared;
          if (may_end) game_.copy(start_of(cell), next);
          is_before_luck ? moves_of(cell).make_before_luck(game_, next)
                         : moves_of(cell).make(game_, next, luck);
        }
        tally_.add(next, one, 1 / static_cast<float>(worlds), worths(one)[cell]);
        if (tally_.is_full()) co_await tally_.settled();
        if (cell % 256 == 255) checkpoint();
      }
    }
  }
  co_await tally_.settled();
  if (is_mirrored) mirror(seat);
}

void JointMove::mirror(int seat) {
  std::ranges::transform(worths(seat), worths(1 - seat).begin(), &Worth::to_rival);
}

const void* JointMove::start_of(int cell) const {
  if (sealed_.empty()) return state_;
  const int rival = lowest(seats_ & ~movers_);
  return sealed_[cell / form_.stride(rival) % form_.choices[rival]].at();
}

Moves JointMove::moves_of(int cell) const {
  Moves moves;
  for (int player = 0; const int seat : Members(seats_)) {
    if (has(movers_, seat)) moves.add(seat, actions_[player][cell % form_.choices[player]]);
    cell /= form_.choices[player++];
  }
  return moves;
}

bool JointMove::has_luck(void* scratch) const {
  EvenLuck probe({}, 0, 1);
  for (int cell = 0; cell < cells() && !probe.has_drawn(); ++cell) {
    game_.copy(start_of(cell), scratch);
    moves_of(cell).make(game_, scratch, probe);
  }
  return probe.has_drawn();
}

// True if the joint move, and then one in which nobody has a choice, end the game without any luck.
bool JointMove::play_to_the_end(void* state, int cell) const {
  EvenLuck probe({}, 0, 1);
  moves_of(cell).make(game_, state, probe);
  Moves forced;
  for (const int seat : Members(game_.to_act(state))) {
    ActionList legal;
    game_.legal(state, seat, legal);
    if (legal.size() > 1) return false;
    forced.add(seat, legal[0]);
  }
  forced.make(game_, state, probe);
  return game_.to_act(state) == 0 && !probe.has_drawn();
}

void JointMove::solve(int iterations, int seat, double adapt) {
  const bool is_zero_sum = game_.players() == 2;
  for (int cell = 0, all = is_zero_sum ? cells() : 0; cell < all; ++cell) {
    worths_[0][cell] = worths_[0][cell].averaged_with(worths_[1][cell]);
    worths_[1][cell] = worths_[0][cell].to_rival();
  }
  for (int player = 0; player < form_.players; ++player) {
    form_.payoffs[player].resize(cells());
    std::ranges::transform(worths_[player], form_.payoffs[player].begin(),
                           [&](Worth worth) { return judge_.merit(worth); });
  }
  if (adapt > 0 && sealed_.empty()) count_on_habits(seat, static_cast<float>(adapt));
  on_hot_path([&](auto path) {
    is_zero_sum ? solve_zero_sum(path, form_, seat, mixtures_)
                : solve_by_regrets(path, form_, iterations, mixtures_);
  });
}

// A part of each of the seat's payoffs becomes what its choice gets against the habits.
void JointMove::count_on_habits(int seat, float adapt) {
  constexpr int kDraws = 256;
  Mixtures habits;
  Rng rng;  // they need only be spread well
  for (const int rival : Members(seats_ & ~bit(seat))) {
    std::vector<float>& mixture = habits[player_of(rival)];
    mixture.assign(actions(rival).size(), 0);
    for (int drawn = 0; drawn < kDraws; ++drawn) {
      const auto found =
          std::ranges::find(actions(rival), game_.habitual_action(state_, rival, rng));
      if (found != actions(rival).end()) mixture[found - actions(rival).begin()] += 1.0F / kDraws;
    }
  }
  const int player = player_of(seat);
  std::vector<float> gains;
  for (int choice = 0; choice < form_.choices[player]; ++choice) {
    habits[player].assign(form_.choices[player], 0);
    habits[player][choice] = 1;
    gains.push_back(judge_.merit(expected_under(habits, player)));
  }
  for (int cell = 0; float& payoff : form_.payoffs[player]) {
    payoff += adapt * (gains[cell++ / form_.stride(player) % form_.choices[player]] - payoff);
  }
}

Worth JointMove::expected(int seat, int choice) {
  Mixtures mixtures = mixtures_;
  std::vector<float>& own = mixtures[player_of(seat)];
  std::ranges::fill(own, 0);
  own[choice] = 1;
  return expected_under(mixtures, player_of(seat));
}

Worth JointMove::expected_under(const Mixtures& mixtures, int player) {
  joint_chances(form_, mixtures, kEveryone, chances_);
  Worth sum;
  for (int cell = 0; const float chance : chances_) sum += worths_[player][cell++] * chance;
  return sum;
}

}  // namespace playout::guided
