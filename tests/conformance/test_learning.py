"""Any game can be trained on, from its own features or from the fields of its views."""

import contextlib
import functools

import numpy as np
import pytest

import playout
from tests.conformance.cases import NAMES, SPECS, states
from tests.fuzzing import ROUNDS
from tests.helpers import games_of

each_game = pytest.mark.parametrize("name", NAMES)


@functools.cache
def briefly_trained(name):
    return playout.train(name, 8, seed=1, threads=1)


@each_game
def test_threads_do_not_change_the_model(name):
    assert playout.train(name, 8, seed=1, threads=3) == briefly_trained(name)


@each_game
def test_it_trains_under_the_rarest_options(name):
    specs = [spec for spec in SPECS if playout.load(spec).name == name][-2:]
    before = briefly_trained(name)
    after = playout.train(specs, 2, seed=1, from_model=before)
    assert (after._network.weights() != before._network.weights()).any()


def test_a_model_judges_every_view_and_scores_the_last(game, spec):
    model = briefly_trained(game.name)
    seen = list(states(spec, most=6))
    views = [state.view(seat) for state in seen for seat in range(game.players)]
    rows = np.array([view.row() for view in views], game.view_dtype)
    leads, shares = model(rows, game), model.win_share(rows, game)
    assert leads.tolist() == [model(view) for view in views] == model(views).tolist()
    assert np.isfinite(leads).all()
    assert ((shares >= 0) & (shares <= 1)).all()
    if game.name == "LoveLetter":
        return  # the cards that decide it stay hidden
    ranks, scores = np.array(seen[-1].ranks), np.array(seen[-1].scores)
    assert shares[-game.players :] == pytest.approx((ranks == 1) / (ranks == 1).sum())
    rivals = [np.delete(scores, seat).max() for seat in range(game.players)]
    assert leads[-game.players :].tolist() == (scores - rivals).tolist()


@each_game
@pytest.mark.parametrize("guide", ["value", "prior"])
def test_inside_the_engine_it_knows_no_more_than_the_view(name, guide):
    """There it is shown whole states. Called from Python, it can only have the views."""
    model, game = briefly_trained(name), playout.load(name)
    others = ["random"] * (game.players - 1)
    bot, wrapped = {
        "value": (playout.bot("lookahead:width=4"), model),
        "prior": (playout.bot("learned", value=model), lambda views, mask: model.policy(views)),
    }[guide]
    inside, outside = (
        playout.bot(bot, **{guide: one}) for one in (model, playout.batched(wrapped))
    )
    assert games_of(game, [inside, *others], 2) == games_of(game, [outside, *others], 2)


def test_whatever_row_it_is_given_is_refused_or_judged(game, spec):
    model, rng, judged = briefly_trained(game.name), np.random.default_rng(1), 0
    rows = np.array([state.view(0).row() for state in states(spec, most=8)], game.view_dtype)
    for trial in range(ROUNDS // 5):
        row = rows[trial % len(rows)].copy()[None]
        numbers = row[rng.choice(row.dtype.names)].reshape(-1)
        numbers[rng.integers(len(numbers), size=2)] += rng.choice([-100, -2, -1, 0, 1, 1, 2, 100])
        with contextlib.suppress(playout.InputError, playout.RulesError):
            assert np.isfinite(model(row, game)).all()
            assert np.isfinite(model.policy(row, game)).all()
            judged += 1
    assert 0 < judged < ROUNDS // 5
