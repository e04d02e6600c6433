"""`match`, written in Python, against native `random`."""

import pyspiel
import pytest

import playout
from bench.peers import open_spiel_games, simulation


def match(view, legal, rng):
    return view.prize - 1


BOTS = {
    "per move": (match, 30_000, 3),
    "batched": (playout.batched(lambda views, mask, rng: views["prize"] - 1), 300_000, 30),
    "compiled": (playout.compiled(match), 500_000, 70),
}


class OpenSpielMatch(pyspiel.Bot):
    def restart_at(self, state):
        pass

    def step(self, state):
        return state.history()[-1]  # the cheapest way to the prize: the last chance outcome


def open_spiel_match():
    return open_spiel_games(5000, [OpenSpielMatch(), pyspiel.make_uniform_random_bot(1, 1)])


@pytest.mark.parametrize("form", BOTS)
def test_form(ratio, form):
    bot, games, target = BOTS[form]
    work = simulation("gops", [bot, "random"], games)
    ratio(f"Python match, {form}, to a pyspiel.Bot", work, open_spiel_match, target)


def test_compiled_to_the_yardstick(ratio):
    work = simulation("gops", [BOTS["compiled"][0], "random"], 1_500_000)
    ratio("Python match, compiled", work, target=80)


def test_compiled_on_two_threads(ratio):
    two, one = (simulation("gops", [BOTS["compiled"][0], "random"], 10**6, n) for n in (2, 1))
    ratio("Python match, compiled, two threads to one", two, one)
