#include "guided/sealed.hpp"

#include <algorithm>

#include "guided/moves.hpp"

namespace playout::guided {
namespace {

constexpr int kGuesses = 4;  // at the secrets, to find out whether there are any
constexpr int kTrialGames = 4;
constexpr int kTrialTurns = 100;
constexpr std::size_t kPatience = 6;  // samples in vain, for each state that has been found

}  // namespace

bool is_known_to(const AnyGame& game, const void* state, int seat, Rng& rng) {
  if (!game.traits().has_secrets) return true;
  Storage view(game.traits().view_size);
  game.observe(state, seat, view.at());
  Storage first(game.traits().state_size);
  game.sample(view.at(), rng, first.at());
  for (int guess = 1; guess < kGuesses; ++guess) {
    Storage other(game.traits().state_size);
    game.sample(view.at(), rng, other.at());
    if (other != first) return false;
  }
  return true;
}

bool hides_only_sealed_moves(const AnyGame& game) {
  if (!game.traits().has_secrets) return false;
  bool has_joint_move = false;
  Storage state(game.traits().state_size);
  for (int deal = 0; deal < kTrialGames; ++deal) {
    Rng rng(deal_key(0, deal), kJudgeOrigin);
    EvenLuck luck({rng.new_key()}, 0, 1);
    game.start(state.at(), luck.rest());
    for (int turn = 0; turn < kTrialTurns && game.to_act(state.at()) != 0; ++turn) {
      Moves moves;
      for (const int seat : Members(game.to_act(state.at()))) {
        if (!is_known_to(game, state.at(), seat, rng)) return false;
        moves.add(seat, game.sensible_action(state.at(), seat, rng));
      }
      has_joint_move = has_joint_move || moves.size() > 1;
      moves.make(game, state.at(), luck);
    }
  }
  return has_joint_move;
}

std::vector<Storage> possible_states(const AnyGame& game, const void* view, std::size_t most,
                                     Rng& rng) {
  std::vector<Storage> found;
  Storage guess(game.traits().state_size);
  for (std::size_t in_vain = 0; in_vain < kPatience * (found.size() + 1) && found.size() <= most;) {
    game.sample(view, rng, guess.at());
    const bool is_new = std::ranges::find(found, guess) == found.end();
    if (is_new) found.push_back(guess);
    in_vain = is_new ? 0 : in_vain + 1;
  }
  return found;
}

}  // namespace playout::guided
