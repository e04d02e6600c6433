"""A view shows nothing that the rules hide.

`sample` cannot be the judge of that: it may copy back whatever a view lets slip. So a game with
secrets says what they are, in tests/NAME/secrets.py. Its `redeal(position, seat, rng)` deals anew,
in a state's dict, all that the seat must not know.
"""

import importlib
from pathlib import Path

import pytest

import playout
from tests.conformance.cases import NAMES, SPECS, states
from tests.own_games.secrets import REDEALS


def redeal_of(name):
    if not (Path(__file__).parents[1] / name / "secrets.py").exists():
        return REDEALS.get(name)
    return importlib.import_module(f"tests.{name}.secrets").redeal


def _specs(with_secrets):
    return [spec for spec in SPECS if bool(redeal_of(playout.load(spec).name)) == with_secrets]


def twins(spec):
    """Two states that a seat cannot tell apart, and that seat."""
    game, rng = playout.load(spec), playout.Rng(1)
    for state in states(spec, most=30):
        for seat in range(game.players):
            position = state.to_dict()
            redeal_of(game.name)(position, seat, rng)
            yield state, game.from_dict(position), seat


@pytest.mark.parametrize("spec", _specs(with_secrets=True))
def test_a_view_is_the_same_when_the_secrets_are_dealt_anew(spec):
    for state, twin, seat in twins(spec):
        assert twin.view(seat)._array().tobytes() == state.view(seat)._array().tobytes()
        assert twin.legal(seat) == state.legal(seat)


@pytest.mark.parametrize("name", list(filter(redeal_of, NAMES)))
def test_dealing_anew_changes_the_state(name):
    assert sum(state != twin for state, twin, _ in twins(name)) >= 10


@pytest.mark.parametrize("spec", _specs(with_secrets=False))
def test_a_game_that_names_no_secrets_has_none(spec):
    rng = playout.Rng(2)
    for state in states(spec, most=30):
        for seat in range(state.game.players):
            sample = state.view(seat).sample(rng).to_dict()
            unseen = {"chance": None, "so_far": None}  # a user's game keeps its length there
            assert sample | unseen == state.to_dict() | unseen, (
                f"the view hides something: say what, in tests/{state.game.name}/secrets.py"
            )
