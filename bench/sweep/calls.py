"""What users call for each move, beside the same call on OpenSpiel's backgammon."""

import functools
import itertools
import pickle
import random
from collections.abc import Callable, Iterator
from typing import Any

import pyspiel
from open_spiel.python import rl_environment

import playout
from bench.peers import BACKGAMMON, backgammon_in_play
from bench.sweep.case import GAMES, Case, Pair, Work, lazily, spec_of

Call = Callable[[Any], object]


def round_trip(value: object) -> object:
    return pickle.loads(pickle.dumps(value))


def view_of(state: playout.State) -> playout.View:
    return state.view(state.to_act[0])


RNG = playout.Rng(1)
# By name: our call on a state, and theirs.
ON_STATES: dict[str, tuple[Call, Call]] = {
    "state.copy": (playout.State.copy, pyspiel.State.clone),
    "state.view": (view_of, pyspiel.State.observation_tensor),
    "view.tensor": (lambda state: view_of(state).tensor(), pyspiel.State.observation_tensor),
    "view.sample": (lambda state: view_of(state).sample(RNG), pyspiel.State.clone),
    "state.scores": (lambda state: state.scores, pyspiel.State.returns),
    "pickle a state": (round_trip, round_trip),
    "pickle a view": (lambda state: round_trip(view_of(state)), round_trip),
    "state to a dict and back": (
        lambda state: state.game.from_dict(state.to_dict()),
        lambda state: BACKGAMMON.deserialize_state(state.serialize()),
    ),
}


def repeated(call: Call, state: object) -> Work:
    def work(size: int) -> int:
        for _ in range(size):
            call(state)
        return size

    return work


def on_states(spec: str, name: str) -> Pair:
    states = playout.replay(spec, "random", seed=1).states()
    ours, theirs = ON_STATES[name]
    return repeated(ours, states[len(states) // 2]), repeated(theirs, backgammon_in_play())


def in_games(play: Callable[[int], int]) -> Work:
    """`play` gives the moves of one game. The size is of moves, since games differ in length."""

    def work(size: int) -> int:
        totals = itertools.accumulate(map(play, itertools.count()))
        return next(total for total in totals if total >= size)

    return work


def spiel_by_hand(game: Any) -> Work:
    def play(seed: int) -> int:
        state, choose, moves = game.new_initial_state(), random.Random(seed).choice, 0
        while not state.is_terminal():
            if state.is_simultaneous_node():
                seats = range(game.num_players())
                state.apply_actions([choose(state.legal_actions(seat)) for seat in seats])
                moves += len(seats)
            else:
                moves += not state.is_chance_node()
                state.apply_action(choose(state.legal_actions()))
        return moves

    return in_games(play)


def by_hand(spec: str) -> Work:
    game = playout.load(spec)

    def play(seed: int) -> int:
        state, choose, moves = game.start(seed), random.Random(seed).choice, 0
        while seats := state.to_act:
            state.apply(seats[0], choose(state.legal(seats[0])))
            moves += 1
        return moves

    return in_games(play)


def replays(spec: str) -> Work:
    game = playout.load(spec)
    return in_games(lambda seed: len(playout.replay(game, "random", seed=seed).moves))


def records(spec: str) -> Work:
    record = playout.replay(spec, "random", seed=1)
    return in_games(lambda _: len(round_trip(record).states()))


def python_bot(name: str, spec: str) -> Work:
    """In every seat."""
    game, bot = playout.load(spec), playout.bot(spec_of(name))
    each = sum(len(playout.replay(game, bot, seed=seed).moves) for seed in range(50)) / 50

    def work(size: int) -> float:
        games = 1 + int(size / each)
        return each * playout.simulate(game, bot, games, seed=1, threads=1).games

    return work


def spiel_environment() -> Work:
    env = rl_environment.Environment(BACKGAMMON)

    def play(_: int) -> int:
        seen, moves = env.reset(), 0
        while not seen.last():
            legal = seen.observations["legal_actions"][seen.current_player()]
            seen, moves = env.step([random.choice(legal)]), moves + 1
        return moves

    return in_games(play)


def aec_env(spec: str) -> Work:
    env = playout.rl.aec_env(spec)

    def play(seed: int) -> int:
        env.reset(seed=seed)
        moves = 0
        for _ in env.agent_iter():
            seen, _, is_over, *_ = env.last()
            env.step(None if is_over else seen["action_mask"].argmax())
            moves += not is_over
        return moves

    return in_games(play)


def gym_env(spec: str) -> Work:
    env = playout.rl.gym_env(spec, "random")

    def play(seed: int) -> int:
        info, is_over, moves = env.reset(seed=seed)[1], False, 0
        while not is_over:
            _, _, is_over, _, info = env.step(info["action_mask"].argmax())
            moves += 1
        return moves

    return in_games(play)


def vector_env(spec: str, rows: int = 200) -> Work:
    envs = playout.rl.vector_env(spec, "random", rows, threads=1)

    def work(size: int) -> int:
        info = envs.reset(seed=1)[1]
        for _ in range(1 + size // rows):
            info = envs.step(info["action_mask"].argmax(axis=1))[4]
        return rows * (1 + size // rows)

    return work


def spiel_game() -> Work:
    return spiel_by_hand(BACKGAMMON)


# By name: our moves in a game, and theirs.
IN_GAMES: dict[str, tuple[Callable[[str], Work], Callable[[], Work]]] = {
    "legal and apply": (by_hand, spiel_game),
    "replay": (replays, spiel_game),
    "pickle a record, and its states": (records, spiel_game),
    "through OpenSpiel": (lambda spec: spiel_by_hand(playout.openspiel.game(spec)), spiel_game),
    "plain bots": (functools.partial(python_bot, "plain"), spiel_game),
    "plain bots that read": (functools.partial(python_bot, "reading"), spiel_game),
    "bots that remember": (functools.partial(python_bot, "Remembering"), spiel_game),
    "aec_env": (aec_env, spiel_environment),
    "gym_env": (gym_env, spiel_environment),
    "vector_env": (vector_env, spiel_environment),
}


def moves(spec: str, name: str) -> Pair:
    ours, theirs = IN_GAMES[name]
    return ours(spec), theirs()


def cases() -> Iterator[Case]:
    for short, spec in GAMES.items():
        for name in ON_STATES:
            prepared = lazily(on_states, spec, name)
            yield Case(f"{name}, {short}", "OpenSpiel", prepared, "calls", 100, seconds=0)
        for name in IN_GAMES:
            prepared = lazily(moves, spec, name)
            yield Case(f"{name}, {short}", "OpenSpiel", prepared, "moves", 200, seconds=0.02)
