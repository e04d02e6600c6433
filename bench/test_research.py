"""`exploit`, `train(against=)` and the adapter for OpenSpiel: docs/research.md."""

import functools
import sys
import time
from pathlib import Path

import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability
from open_spiel.python.examples import benchmark_games

import playout
from playout import openspiel
from playout.examples.kuhn import Kuhn
from playout.examples.leduc import Leduc
from playout.examples.tic_tac_toe import TicTacToe
from tests.learn.opponents import all_or_nothing, near_the_prize
from tests.openspiel.tools import solved

SEED = 34  # no choice of the method was made on these deals
PEERS = [(Kuhn, "python_kuhn_poker"), (TicTacToe, "python_tic_tac_toe")]
STARTER = Path(__file__).parents[1] / "starters" / "bot.py"


def by_its_benchmark(name):
    found = benchmark_games._rollout_until_timeout(name, 0.3, 100)
    return 1000 * found["time_elapsed"] / found["ms_per_rollouts"]


def by_its_bots_in_cpp(name):
    game, bots = (
        pyspiel.load_game(name),
        [pyspiel.make_uniform_random_bot(one, 1) for one in (0, 1)],
    )
    for seed in range(5000):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return 5000


@pytest.mark.parametrize(("rules", "peer"), PEERS)
@pytest.mark.parametrize("play", [by_its_benchmark, by_its_bots_in_cpp])
def test_random_playouts(ratio, rules, peer, play):
    ours = str(openspiel.game(rules))
    label = f"{rules.__name__}, {play.__name__.replace('_', ' ')}"
    ratio(label, lambda: play(ours), lambda: play(peer), target=2)


def trained(game, games, against=None):
    return playout.train(game, games, against=against, seed=SEED, threads=1).games


@pytest.mark.parametrize(
    ("game", "games"),
    [
        ("gops", 1000),
        ("gops:cards=5", 4000),
        ("gops:players=3", 200),
        ("copenhagen", 200),
        ("copenhagen:players=4", 100),
        ("longshot", 200),
        ("longshot:players=6", 100),
        (Leduc, 4000),
        (TicTacToe, 2000),
    ],
)
def test_training_against_a_built_in_bot(ratio, game, games):
    work = functools.partial(trained, game, games)
    ratio(
        f"train({playout.load(game)}, against=random)", lambda: work("random"), work, 0.5, rounds=3
    )


def plain(view, legal, rng):
    return rng.choice(legal)


class Remembering:
    def __call__(self, view, legal, rng):
        return rng.choice(legal)


FORMS = {
    "compiled": playout.compiled(plain),
    "batched": playout.batched(lambda views, mask, rng: rng.choice(mask)),
    "plain": plain,
    "class": Remembering,
    "program": playout.bot("program", command=[sys.executable, STARTER]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("game", "games"), [("gops", 2000), ("copenhagen", 300)])
def test_training_against_each_form(ratio, form, game, games):
    work = functools.partial(trained, game, games)
    label = f"train({game}, against= a {form} bot), to random"
    ratio(label, lambda: work(FORMS[form]), lambda: work("random"), rounds=3)


def timed_exploit(*arguments, **options):
    began = time.perf_counter()
    found = playout.exploit(*arguments, seed=SEED, **options)
    return found, f"{found!r}, search {found.searches}, {time.perf_counter() - began:.0f} s"


@pytest.mark.parametrize("cards", [5, 6, 7])
@pytest.mark.parametrize(
    "bot", ["greedy", "match", "random", near_the_prize, all_or_nothing, "nash"]
)
def test_exact_gain_in_gops(note, cards, bot):
    found, text = timed_exploit(f"gops:cards={cards}", bot, objective="win")
    exact = playout.gops.exploitability(found.game, bot, "win")
    note(f"{found.gain / exact:.0%} of {exact:.3f}: {text}")


@pytest.mark.parametrize(
    ("objective", "reward", "unit"), [("win", "win", 2), ("points", "margin", 1)]
)
@pytest.mark.parametrize("iterations", [0, 3, 10, 30])
def test_exact_gain_in_leduc(note, objective, reward, unit, iterations):
    policy = solved(Leduc, "margin", iterations)
    exact = exploitability.exploitability(openspiel.game(Leduc, reward), policy) / unit
    bot = openspiel.bot(policy, name=f"CFR+ after {iterations}") if iterations else "random"
    found, text = timed_exploit(Leduc, bot, objective=objective)
    note(f"{found.gain / exact:.0%} of {exact:.3f}: {text}")


@pytest.mark.parametrize("game", ["gops", "copenhagen", "longshot"])
@pytest.mark.parametrize("bot", ["greedy", "learned"])
def test_quick_built_in_bots(note, game, bot):
    note(timed_exploit(game, bot)[1])


# Each move of `expert` is a search, so it gets fewer games.
@pytest.mark.parametrize(
    ("game", "games", "test_games"),
    [("gops", 20_000, 8000), ("copenhagen", 1000, 1000), ("longshot", 300, 600)],
)
def test_expert(note, game, games, test_games):
    note(timed_exploit(game, "expert", games, test_games=test_games)[1])
