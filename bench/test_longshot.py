import pytest

from bench.peers import decisions, dice_race_decisions, evaluation, playouts, simulation


@pytest.mark.parametrize("option", ["stable=b", "stable=c", "stable=plain", "players=8"])
def test_random_with_other_options(ratio, option):
    ratio(f"Long Shot random, {option}", simulation(f"longshot:{option}", "random", 200_000))


def test_playouts(ratio):
    ratio("Long Shot state.playouts", playouts("longshot", 300_000), target=16)


def test_evaluate(ratio):
    ratio("Long Shot view.evaluate", evaluation("longshot", 10_000))


def test_decisions(ratio):
    work, peer = decisions("longshot", 300_000), dice_race_decisions(500)
    ratio("Long Shot random, to OpenSpiel's maedn", work, peer, unit="decisions")
