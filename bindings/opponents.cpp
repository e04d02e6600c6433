#include "opponents.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "rng.hpp"

namespace playout::bindings {
namespace {

using Asked = std::span<const Opponent::Question>;

// Within a call that has released the GIL, whose checkpoints would take it once more.
struct BackInPython {
  Gil gil;
  InterruptScope scope{[] {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }};
};

py::object ask_as_batch(py::handle opponent, const Loaded& loaded, Asked asked) {
  const std::vector<Viewpoint> seen(asked.begin(), asked.end());
  BatchRng rngs;
  for (const Opponent::Question& question : asked) {
    rngs.rows.push_back(question.rng);
    rngs.deals.push_back(question.game);
  }
  return call(opponent.attr("moves"), loaded.views_of(seen), loaded.mask_of(seen, true),
              std::move(rngs));
}

py::object ask_one_by_one(py::handle opponent, Asked asked) {
  const py::object game = opponent.attr("game");
  const auto loaded = loaded_of(game);
  py::list questions;
  for (const Opponent::Question& one : asked) {
    View view{game, loaded, Observation(loaded->engine, one.state, one.seat)};
    questions.append(py::make_tuple(std::move(view), Rng(one.rng), one.game));
  }
  return call(opponent.attr("each_move"), questions);
}

void ask_outside(py::handle opponent, const Loaded& loaded, Asked asked) {
  const BackInPython in_python;
  const py::object answer = opponent.attr("is_batched").cast<bool>()
                                ? ask_as_batch(opponent, loaded, asked)
                                : ask_one_by_one(opponent, asked);
  const auto moves = answer.cast<std::vector<Action>>();
  for (std::size_t place = 0; const Opponent::Question& question : asked) {
    *question.move = moves.at(place++);
    if (!loaded.engine->is_legal(question.state, question.seat, *question.move))
      throw InputError("an opponent's move is not legal");
  }
}

void tell_of_end(py::handle opponent, const Engine& engine, std::int64_t game, const void* state) {
  const BackInPython in_python;
  const Outcome outcome = engine.outcome(state);
  const auto of_seats = [&](const auto& all) {
    return std::vector<int>(all.begin(), all.begin() + engine.players());
  };
  call(opponent.attr("finish"), game, of_seats(outcome.scores), of_seats(outcome.ranks));
}

}  // namespace

std::vector<Opponent> opponents_in(const Loaded& game, const std::vector<py::object>& given) {
  std::vector<Opponent> opponents;
  for (const py::handle one : given) {
    if (loaded_of(one.attr("game")).get() != &game) throw InputError("a bot is of another game");
    Opponent& opponent = opponents.emplace_back();
    opponent.ask = [one, &game](Asked asked) { ask_outside(one, game, asked); };
    opponent.finish = [one, &game](std::int64_t number, const void* state) {
      tell_of_end(one, *game.engine, number, state);
    };
    opponent.remembers = one.attr("remembers").cast<bool>();
    if (auto bot = one.attr("inside").cast<std::shared_ptr<Bot>>()) {
      opponent.inside = [bot = std::move(bot), &game](const void* state, int seat, Rng rng) {
        return game.engine->ask(*bot, state, seat, rng, nullptr);
      };
    }
  }
  if (opponents.empty()) throw InputError("there is no opponent");
  return opponents;
}

// A program needs a process for each seat of each game in progress.
int games_at_once(const std::vector<std::vector<py::object>>& by_game) {
  const auto is_program = [](py::handle one) { return one.attr("is_program").cast<bool>(); };
  const bool has_program = !by_game.empty() && std::ranges::any_of(by_game.front(), is_program);
  return has_program ? 1 : std::numeric_limits<int>::max();
}

}  // namespace playout::bindings
