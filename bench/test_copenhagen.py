import pytest

import playout
from bench.peers import decisions_per_game, simulation

BOXED = "copenhagen:rules=end_card"


def decisions(game, games):
    per_game, work = decisions_per_game(game, sample=500), simulation(game, "random", games)
    return lambda: work() * per_game


def test_random_under_end_card(ratio):
    path = playout.build_info()["cpu"]
    target = None if path == "baseline" else 8
    ratio(
        f"Copenhagen random, end_card, {path} path",
        simulation(BOXED, "random", 100_000),
        target=target,
    )


def test_decisions_under_race(ratio):
    race, boxed = decisions("copenhagen", 25_000), decisions(BOXED, 100_000)
    ratio("Copenhagen random, race to end_card", race, boxed, target=1, unit="decisions")


@pytest.mark.parametrize("players", [2, 4])
def test_greedy(ratio, players):
    work = simulation(f"copenhagen:players={players}", "greedy", 2000)
    ratio(f"Copenhagen greedy, race, {players} players", work)
