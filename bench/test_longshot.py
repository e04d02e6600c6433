import pytest

import playout
from bench.peers import decisions_per_game, simulation

PATH = playout.build_info()["cpu"]


def test_random(ratio):
    work = simulation("longshot", "random", 300_000)
    ratio(f"Long Shot random, {PATH} path", work, target=None if PATH == "baseline" else 15)


@pytest.mark.parametrize("option", ["stable=b", "stable=c", "stable=plain", "players=8"])
def test_random_with_other_options(ratio, option):
    ratio(f"Long Shot random, {option}", simulation(f"longshot:{option}", "random", 200_000))


def test_playouts(ratio):
    start = playout.load("longshot").start(seed=1)
    ratio(
        "Long Shot state.playouts",
        lambda: start.playouts(100_000, seed=1, threads=1).games,
    )


def test_greedy(ratio):
    ratio("Long Shot greedy against itself", simulation("longshot", "greedy", 10_000))


def test_decisions(note):
    note(f"Long Shot: {decisions_per_game('longshot'):.1f} decisions in a random game")
