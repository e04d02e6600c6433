"""An option keeps the type of its default, in every form of bot, while tuned and in a spec."""

import dataclasses
import json
import os
import sys

import numpy as np
import pytest

import playout

GAME = "gops:cards=4"
SETTINGS = {"against": "match", "games": 60, "seed": 1, "workers": 0}
RANGE = {"low": 0, "high": 1}


def kind(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape
    return (type(value), *map(kind, value)) if isinstance(value, list | tuple) else type(value)


def forms(default, note):
    """By name, a bot and the name of its option."""

    def plain(view, legal, rng, w=default):
        note(w)
        return legal[0]

    @dataclasses.dataclass
    class Class:
        w: object = dataclasses.field(default_factory=lambda: default)

        def __call__(self, view, legal, rng):
            return plain(view, legal, rng, self.w)

    @playout.factory
    def factory(game, w=default):
        note(w)
        return "random"

    @playout.batched
    def batched(views, mask, rng, w=default):
        note(w)
        return mask.argmax(axis=1)

    @playout.batched
    def value(views, w=default):
        note(w)
        return np.zeros(len(views))

    found = {one.__name__: (one, "w") for one in (plain, Class, factory, batched)}
    return found | {"value": (playout.bot("lookahead", value=value), "value_w")}


@pytest.mark.parametrize("form", forms(None, print))
@pytest.mark.parametrize(
    ("default", "space"),
    [
        (0.5, RANGE),
        (2, 3),
        ([0.5, 1.0], [1, 0]),
        ((1, 2), np.array([3, 4])),
        (np.zeros((2, 2), np.float32), RANGE),
        (np.zeros((1, 2), np.uint8), [0, 255]),
    ],
    ids=["fraction", "whole", "list", "tuple", "table", "bytes"],
)
def test_candidates_and_the_typed_answer_have_the_defaults_type(form, default, space, monkeypatch):
    seen = []
    bot, option = forms(default, seen.append)[form]
    found = playout.tune(GAME, bot, {option: space}, **SETTINGS)
    assert set(map(kind, seen)) == {kind(default)}

    monkeypatch.setattr(sys.modules["__main__"], "tuned_here", bot, raising=False)
    got = []
    for one in found.bot, f"__main__:tuned_here:{option}={json.dumps(found.options[option])}":
        playout.simulate(GAME, [one, "match"], 1)
        got.append(seen[-1])
    assert kind(got[0]) == kind(got[1]) == kind(default)
    assert np.array_equal(*got)


@pytest.mark.parametrize(
    ("default", "space", "wanted"),
    [
        (2, 2.5, float),
        (2, {"start": 2, "low": 0.0, "high": 4.0}, float),
        (2, {"start": 2, "step": 0.1}, float),
        (None, {"start": 0.5} | RANGE, float),
        (None, {"start": 1} | RANGE, int),
        (None, np.ones(2, np.float32), (np.dtype("f4"), (2,))),
    ],
)
def test_what_the_user_writes_counts_too(default, space, wanted):
    seen = []
    playout.tune(GAME, forms(default, seen.append)["plain"][0], {"w": space}, **SETTINGS)
    assert set(map(kind, seen)) == {wanted}
    start = space["start"] if isinstance(space, dict) else space
    assert any(np.array_equal(one, start) for one in seen)


def test_an_option_without_a_default_starts_in_the_middle_of_its_range():
    def bot(view, legal, rng, k, p: float = 0):
        return legal[0]

    found = playout.tune(GAME, bot, {"k": {"low": 0, "high": 4}, "p": RANGE}, **SETTINGS)
    assert found.comparison.bots[1] == "bot:k=2"
    assert list(map(type, found.options.values())) == [int, float]


def test_defaults_are_read_on_a_worker_and_through_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "worth.py").write_text(
        "import os\nassert os.getpid() != " + str(os.getpid()) + "\n"
        "def worth(view, p=0.5, k=1): return p"
    )
    (tmp_path / "mine.py").write_text(
        "import playout\nready = playout.bot('lookahead', value='worth.py:worth')"
    )
    space = {"value_p": RANGE, "value_k": 2, "width": 1}
    found = playout.tune(GAME, "mine.py:ready", space, **SETTINGS | {"workers": 1})
    assert list(map(type, found.options.values())) == [float, int, int]


@pytest.mark.parametrize(
    ("default", "typed", "wanted"),
    [("", "[1,2]", "[1,2]"), (None, "[1,2]", [1, 2]), (None, "'[1]'", "[1]"), (None, "[a]", "[a]")],
)
def test_brackets_may_still_be_text(default, typed, wanted, monkeypatch):
    seen = []
    bot, _ = forms(default, seen.append)["plain"]
    monkeypatch.setattr(sys.modules["__main__"], "typed_here", bot, raising=False)
    playout.simulate(GAME, f"__main__:typed_here:w={typed}", 1)
    assert seen[0] == wanted


def test_a_bot_may_write_to_a_list_that_it_was_given():
    log = [0]
    bot, _ = forms([1], lambda w: w.append(1))["plain"]
    playout.simulate(GAME, [playout.bot(bot, w=log), "match"], 1)
    assert len(log) > 1
