"""The global generators are seeded for each decision, and the caller's are left as they were."""

import functools
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import playout
import playout.rl
from playout._bots import generators

GAME = "gops:cards=7"
SOURCE = """\
import random
from random import gauss

import numpy as np
import playout

ORDER = random.sample(range(7), 7), np.random.permutation(7)
DRAWS = [np.random.randint]  # where no reading of the code finds it


def plain(view, legal, rng):
    return random.choice(legal) if gauss() < np.random.normal() else legal[0]


class AtItsBirth:
    def __init__(self):
        self.place = random.randrange(7)

    def __call__(self, view, legal, rng):
        return legal[self.place % len(legal)]


def at_import(view, legal, rng):
    return ORDER[view.seat][view.round]


@playout.factory
def in_a_factory(game):
    order = random.sample(range(7), 7)
    return lambda view, legal, rng: order[view.round]


def unseen_and_rarely(view, legal, rng):
    return legal[DRAWS[0](len(legal))] if view.past_prizes[:2].tolist() == [7, 6] else legal[-1]


@playout.batched
def batched(views, mask, rng):
    return (np.random.random(mask.shape) * mask).argmax(axis=1)


def noisy(view):
    return random.random()
"""
NAMES = "plain", "AtItsBirth", "at_import", "in_a_factory", "unseen_and_rarely", "batched"
BOTS = [*(f"mine.py:{name}" for name in NAMES), "lookahead:value=mine.py:noisy"]
ANYWHERE = [bot for bot in BOTS if not bot.endswith(("at_import", "factory"))]  # in mid-game too


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)


def callers():
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


@pytest.mark.parametrize("bot", BOTS)
def test_a_seed_gives_the_same_games_anywhere(bot):
    before = callers()
    seated = [bot, "mine.py:plain"]
    run = functools.partial(playout.simulate, GAME, seated, 200, seed=1, per_game=True)
    here = run().scores.tolist()
    assert run(workers=2).scores.tolist() == here
    assert run(seed=2).scores.tolist() != here
    alone = [list(playout.replay(GAME, seated, seed=1, index=at).scores) for at in range(150, 200)]
    assert alone == here[150:]
    compare = functools.partial(playout.compare, GAME, *seated, games=200, seed=1)
    assert compare(workers=0) == compare(workers=2)
    assert callers() == before


JITTED = """\
import random

import numba
import numpy as np
import playout


@numba.njit
def place(count):
    return (np.random.randint(count) + random.randrange(count)) % count


def calls_it(view, legal, rng):
    return legal[place(len(legal))]


@playout.compiled
def compiled(view, legal, rng):
    return legal[place(len(legal))]


@playout.compiled
def noisy(view):
    return place(9)
"""


@pytest.mark.parametrize("bot", ["jitted.py:calls_it", "jitted.py:compiled"])
@pytest.mark.slow
def test_numbas_generators_are_seeded_too(bot):
    numba = pytest.importorskip("numba")._helperlib
    Path("jitted.py").write_text(JITTED)
    before = numba.rnd_get_state(numba.rnd_get_np_state_ptr())
    run = functools.partial(playout.simulate, GAME, [bot, "match"], 300, seed=1, per_game=True)
    here = run(threads=1).scores.tolist()
    assert run(workers=2).scores.tolist() == here
    assert list(playout.replay(GAME, [bot, "match"], seed=1, index=299).scores) == here[299]
    bids = {playout.replay(GAME, [bot, "match"], seed=1, index=at).moves[0] for at in range(60)}
    assert len(bids) == 7
    assert numba.rnd_get_state(numba.rnd_get_np_state_ptr()) == before


def test_a_compiled_value_function_may_not_draw():
    pytest.importorskip("numba")
    Path("jitted.py").write_text(JITTED)
    with pytest.raises(playout.BotError, match="draws random numbers"):
        playout.simulate(GAME, "lookahead:value=jitted.py:noisy", 1)


def test_pythons_generator_gets_a_whole_new_state():
    states = []
    with generators.kept():
        for seed in 1, 2, 1:
            random.gauss()
            generators.seed_imported(seed)
            states.append(random.getstate())
    (_, first, gauss), (_, second, _), again = states
    assert (again, first[-1], gauss) == (states[0], 0, None)
    assert len({*first[:-1], *second[:-1]}) == 2 * 624


def test_each_seat_and_decision_has_draws_of_its_own():
    drawn = []

    def draws(view, legal, rng):
        drawn.append((random.random(), np.random.random()))  # noqa: NPY002
        return legal[0]

    playout.simulate(GAME, draws, 20, seed=1)
    assert len(drawn) == 20 * 14
    assert len({number for both in drawn for number in both}) == 2 * len(drawn)


def test_a_batched_bot_that_draws_only_to_set_itself_up_keeps_its_batches():
    sizes = []

    @playout.batched
    def bot(views, mask, rng):
        if not sizes:
            random.random()
        sizes.append(len(views))
        return rng.choice(mask)

    playout.simulate(GAME, [bot, "random"], 50, seed=1)
    assert set(sizes) == {50}


def test_advice_reviews_and_environments_repeat_themselves():
    view = playout.replay(GAME, "random", seed=1).states()[0].view(0)

    def outcomes():
        env = playout.rl.gym_env(GAME, opponents="mine.py:plain")
        env.reset(seed=1)
        return (
            playout.advise(view, BOTS[-1], seed=1).opinions,
            playout.review(GAME, "mine.py:plain", games=4, judge=BOTS[-1], seed=1).loss_per_game,
            [view.evaluate(5, playout.Rng(1), bots=bot).tolist() for bot in ANYWHERE],
            [env.step(action)[0].tolist() for action in range(7)],
        )

    before, first = callers(), outcomes()
    assert callers() == before
    random.random(), np.random.random()  # noqa: NPY002
    assert outcomes() == first
