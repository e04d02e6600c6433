"""What leaves this process and comes back: a state in a pickle, and a short run on workers."""

import pytest

import playout
from bench.sweep import bots as own
from bench.sweep.calls import on_states


@pytest.mark.parametrize("game", playout.games())
def test_pickling_a_state(ratio, game):
    ours, theirs = on_states(game, "pickle a state")
    label = f"{game}, pickling a state, to OpenSpiel's backgammon"
    ratio(label, lambda: ours(5000), lambda: theirs(5000), 0.5, "states")


@pytest.mark.parametrize("game", playout.games())
def test_a_second_compare(ratio, game):
    def on(**where):
        return lambda: playout.compare(game, own.plain, "random", games=2000, seed=1, **where).games

    ratio(f"{game}, a second compare, to workers=0", on(), on(workers=0), 0.3)
