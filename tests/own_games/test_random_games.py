"""Games that nobody has designed play alike when they are compiled and as plain Python."""

import random

import pytest

import playout
from tests.fuzzing import ROUNDS, mutated, play_on
from tests.own_games.modes import both_modes
from tests.own_games.random_games import source_of

BOTS = ["random", "greedy", "flat:playouts=2", "mcts:iterations=6"]


def outcome_of(play, game):
    try:
        return play(game)
    except playout.RulesError as error:
        return str(error)


def totals(bot):
    def play(game):
        count = 40 if bot in BOTS[:2] else 1
        result = playout.simulate(game, bot, count, seed=1, threads=1, per_game=True)
        return result.scores.tolist(), result.ranks.tolist(), result.lengths.tolist()

    return play


def steps(game):
    states = playout.replay(game, "random", seed=2).states()
    views = [state.view(seat) for state in states for seat in range(game.players)]
    redealt = [view.sample(playout.Rng(3)) for view in views]
    assert [one.view(view.seat) for one, view in zip(redealt, views, strict=True)] == views
    assert [game.from_dict(state.to_dict()) for state in states] == states  # knowledge is true
    return [[one.to_dict() for one in some] for some in (states, views, redealt)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the position is read with")
@pytest.mark.parametrize("seed", range(ROUNDS // 300))
def test_both_modes_play_the_same_games(seed, tmp_path):
    (tmp_path / "rules.py").write_text(source_of(seed))
    spec = f"{tmp_path}/rules.py:Random{seed}"
    for options in {}, {"bias": -5, "players": 5}:
        compiled, plain = both_modes(spec, **options)
        for play in *map(totals, BOTS), steps:
            assert outcome_of(play, compiled) == outcome_of(play, plain)

    if isinstance(played := outcome_of(steps, compiled), str):
        return
    rng = random.Random(seed)
    for _ in range(100):
        stored = mutated(*rng.sample(played[0], 2), rng)
        try:
            state = compiled.from_dict(stored)
        except playout.InputError:
            continue
        assert plain.from_dict(stored).to_dict() == state.to_dict()
        play_on(state, playout.Rng(seed))
