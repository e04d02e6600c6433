import pytest

from bench.peers import BOXED, evaluation, simulation


@pytest.mark.parametrize(
    ("game", "bot", "games", "target"),
    [
        (BOXED, "random", 100_000, 9),
        (BOXED, "greedy", 5000, None),
        ("copenhagen:players=4", "random", 20_000, None),
        ("copenhagen:players=4", "greedy", 4000, None),
    ],
)
def test_with_other_options(ratio, game, bot, games, target):
    ratio(f"{game}, {bot}", simulation(game, bot, games), target=target)


def test_evaluate(ratio):
    ratio("Copenhagen view.evaluate", evaluation("copenhagen", 4000))
