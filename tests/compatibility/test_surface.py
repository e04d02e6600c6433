"""A program that was written against a release keeps working."""

import pytest

from tests.compatibility.surface import parameters, surface
from tests.helpers import SAMPLES


@pytest.mark.filterwarnings("ignore:bot .* forfeited")
@pytest.mark.parametrize("path", sorted(SAMPLES.glob("surface-*.txt")), ids=lambda path: path.stem)
def test_nothing_that_was_released_is_gone(path):
    assert sorted(set(path.read_text(encoding="utf-8").splitlines()) - surface()) == []


@pytest.mark.parametrize(
    ("later", "is_compatible"),
    [
        (lambda game, games=10, *, seed=None, start=None: None, True),
        (lambda game, games=10, seed=None: None, True),
        (lambda game, games=20, *, seed=None: None, False),
        (lambda game, count=10, *, seed=None: None, False),
        (lambda game, bots=None, games=10, *, seed=None: None, False),
        (lambda game, *, games=10, seed=None: None, False),
        (lambda game, /, games=10, *, seed=None: None, False),
        (lambda game, games=10, *, seed=None, start: None, False),
        (lambda game, games=10: None, False),
    ],
)
def test_parameters_may_grow_but_not_change(later, is_compatible):
    released = set(parameters("run", lambda game, games=10, *, seed=None: None))
    assert (released <= set(parameters("run", later))) == is_compatible
