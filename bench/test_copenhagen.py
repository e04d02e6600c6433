import pytest

from bench.peers import BOXED, decisions, evaluation, simulation


def test_decisions_under_race(ratio):
    race, boxed = decisions("copenhagen", 25_000), decisions(BOXED, 100_000)
    ratio("Copenhagen random, race to end_card", race, boxed, target=1, unit="decisions")


@pytest.mark.parametrize("players", [2, 4])
def test_greedy(ratio, players):
    work = simulation(f"copenhagen:players={players}", "greedy", 5000)
    ratio(f"Copenhagen greedy, race, {players} players", work, target={2: 0.5}.get(players))


def test_evaluate(ratio):
    ratio("Copenhagen view.evaluate, end_card", evaluation(BOXED, 10_000))
