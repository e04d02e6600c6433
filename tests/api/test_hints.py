"""Errors that name the real mistake: a function's form, a missing path, or an option."""

import numpy as np
import pytest

import playout
from playout import BotError, InputError, batched

ADD, REMOVE = "mark it with @playout.batched", "remove @playout.batched"


def by_value(value):
    return playout.bot("lookahead", value=value)


def message_of(bot, error=BotError):
    with pytest.raises(error) as caught:
        playout.simulate("gops:cards=4", [bot, "random"], games=3, seed=1)
    return str(caught.value)


@pytest.mark.parametrize(
    ("bot", "hint"),
    [
        (lambda views, mask, rng: mask.nonsense, ADD),
        (lambda v, m, r: m.argmax(axis=1), ADD),
        (lambda v, m, r: np.argmax(m, axis=1), ADD),
        (lambda v, m, r: v["hands"][:, 0].argmax(axis=1), ADD),
        (lambda v, m, r: np.zeros(len(m), int), ADD),
        (by_value(lambda v: v["scores"][:, 0]), ADD),
        (by_value(lambda v: np.zeros(len(v))), ADD),
        (batched(lambda v, legal, r: legal[-1]), REMOVE),
        (batched(lambda v, legal, r: v.pot), REMOVE),
        (batched(lambda view, legal, rng: max(legal)), REMOVE),
        (batched(lambda v, legal, r: 0), REMOVE),
        (by_value(batched(lambda v: v.scores[0])), REMOVE),
        (by_value(batched(lambda v: 1.5)), REMOVE),
    ],
)
def test_the_wrong_form_is_named(bot, hint):
    assert hint in message_of(bot)


@pytest.mark.parametrize(
    "bot",
    [
        lambda view, legal, rng: view.pott,
        lambda view, legal, rng: legal[9],
        lambda view, legal, rng: view.scores[0, 1],
        lambda view, legal, rng: None,
        batched(lambda views, mask, rng: views["pott"]),
        batched(lambda views, mask, rng: None),
        by_value(lambda view: 1 / 0),
    ],
)
def test_other_failures_get_no_such_hint(bot):
    assert "@playout.batched" not in message_of(bot)


@pytest.mark.parametrize("form", [lambda function: function, batched, playout.compiled])
def test_a_value_of_nan_is_an_error_and_no_illegal_move(form):
    value = (lambda views: views["pot"] * np.nan) if form is batched else lambda view: np.nan
    found = playout.tournament(
        "gops:cards=3", [by_value(form(value)), "random"], 4, seed=1, workers=0
    )
    assert {one.cause for one in found.forfeits} == {"error"}
    assert "value function that returned nan" in found.forfeits[0].message


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("learned:value=runs/bets", "cannot read runs/bets: No such file"),
        ("mcts:value=runs/12:30/best", "cannot read runs/12:30/best: No such file"),
        ("expert:value=bets", "'bets', which does not exist as a file"),
        ("learned:value=runs", "cannot read runs/trained.model"),
        ("runs/best", "as in learned:value=runs/best"),
        ("expert:model=gops", "options are positions, depth, width, leaves, seconds, value"),
        ("greedy:value=gops", "learned and expert take a value"),
        ("gredy", "file.py:name, module:name"),
    ],
)
def test_a_mistaken_spec_is_explained(spec, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/best").touch()
    assert words in message_of(spec, InputError)
