"""The names that a release documented still work, unless the changelog gives the upgrade step."""

import importlib.util

import pytest

from tests.compatibility.changelog import STEPS, is_excused, steps_in
from tests.compatibility.surface import REQUIRED, named_in, parameters, surface
from tests.helpers import SAMPLES


def breaks(released, today, steps):
    """The facts that no longer hold, and the parameters and flags that a program now lacks."""
    lost = {fact for fact in released - today if not fact.endswith(REQUIRED)}
    demanded = {
        fact
        for fact in today - released
        if fact.endswith(REQUIRED) and named_in(fact)[0] in released
    }
    # A step for a name that is gone also covers its members, parameters and flags.
    gone = tuple(f"{fact}{after}" for fact in lost if " | " not in fact for after in ". ")
    return sorted(
        fact
        for fact in lost | demanded
        if not fact.startswith(gone) and not is_excused(named_in(fact), steps)
    )


@pytest.mark.filterwarnings("ignore:bot .* forfeited")
def test_documented_names_still_work():
    samples = SAMPLES.glob("release-*/names.txt")
    released = {fact for path in samples for fact in path.read_text(encoding="utf-8").splitlines()}
    if not importlib.util.find_spec("pyspiel"):
        released = {fact for fact in released if not fact.startswith("playout.openspiel")}
    assert released
    assert breaks(released, surface(), STEPS) == []


def facts_of(run):
    return {"run", *parameters("run", run)}


RELEASED = facts_of(lambda game, games=10, *, seed=None: None)


@pytest.mark.parametrize(
    ("later", "is_compatible"),
    [
        (lambda game, games=10, *, seed=None, start=None: None, True),
        (lambda game, games=10, seed=None: None, True),
        (lambda game=None, games=10, *, seed=None: None, True),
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
    assert (breaks(RELEASED, facts_of(later), []) == []) == is_compatible


@pytest.mark.parametrize(
    ("changelog", "is_enough"),
    [
        ("### Upgrading\n\n- `run` no longer takes\n  `seed`: leave it out.", True),
        ("### Upgrading\n\n- `run` is faster.\n- `walk` takes no `seed`.", False),
        ("### Upgrading\n\nNothing.\n\n### New\n\n- `run` no longer takes `seed`.", False),
    ],
)
def test_an_upgrade_step_must_name_what_broke(changelog, is_enough):
    today = facts_of(lambda game, games=10: None)
    assert (breaks(RELEASED, today, steps_in(changelog)) == []) == is_enough


def test_one_step_covers_a_name_that_is_gone():
    assert breaks(RELEASED, set(), []) == ["run"]
    assert breaks(RELEASED, set(), ["`run` is now `walk`."]) == []
