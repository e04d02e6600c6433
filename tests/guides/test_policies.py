"""A model's policy, the views before luck, and the policies that `collect` stores."""

import numpy as np
import pytest

import playout
from playout._base import _core
from playout._model.trained import model_of
from tests.guides.tools import views_in
from tests.helpers import SAMPLES, games_of

SHIPPED = ["copenhagen", "gops", "longshot"]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_policy_is_a_distribution_over_the_legal_actions(name):
    model, views = playout.load_model(name), list(views_in(name))
    rows = np.array([view.row() for view in views])
    policies = model.policy(rows, game=name)
    assert policies.tolist() == model.policy(views).tolist()
    assert model.policy(rows[:4].reshape(2, 2), game=name).shape == (2, 2, len(model.game.actions))
    assert policies.sum(axis=1) == pytest.approx(1)
    for view, policy in zip(views, policies, strict=True):
        assert np.flatnonzero(policy).tolist() == view.legal
    assert not model.policy(playout.replay(name, "random", seed=1).states()[-1].view(0)).any()


@pytest.mark.parametrize("name", ["copenhagen", "longshot"])
def test_the_likeliest_few_hold_the_move_that_the_value_likes_best(name):
    model = playout.load_model(name)
    thorough = playout.bot("learned", width=256, prior=lambda view, legal: np.ones(len(legal)))
    views = [view for view in views_in(name, "learned", games=3) if len(view.legal) > 20]
    best = [thorough(view, view.legal, playout.Rng(1)) for view in views]
    ranks = [(one > one[move]).sum() for one, move in zip(model.policy(views), best, strict=True)]
    assert np.mean(np.array(ranks) < 6) > 0.85


@pytest.mark.slow
def test_a_model_of_format_1_plays_without_a_policy_until_it_is_trained_on():
    old = playout.load_model(SAMPLES / "longshot.v1.model")
    view = playout.load("longshot").start(1).view(0)
    for bot in "learned", "expert:positions=200", "mcts:iterations=20":
        assert playout.bot(bot, value=old)(view, view.legal, playout.Rng(1)) in view.legal
    with pytest.raises(playout.InputError, match="has no policy"):
        old.policy(view)
    with pytest.raises(playout.InputError, match="has no policy"):
        playout.simulate("longshot", playout.bot("learned", prior=old), 1)
    new = playout.train("longshot", 2, seed=1, from_model=old, rate=1e-9)
    assert new.policy(view).sum() == pytest.approx(1)
    assert new(view) == pytest.approx(old(view), abs=1e-3)


@pytest.mark.slow
def test_a_few_games_more_do_not_leave_a_model_with_a_policy_that_knows_nothing():
    shipped = playout.load_model("copenhagen")
    network = shipped._network
    of_value = network.weights()[: -network.policy_inputs - network.policy_outputs]
    bare = _core.network(network.inputs, network.units, 0, 0, of_value)
    old = model_of(bare, [shipped.game], {"games": 1, "seed": 1, "history": []}, None)
    new = playout.train("copenhagen", 10, seed=1, from_model=old)
    assert playout.compare("copenhagen", new.bot, old.bot, games=200, seed=1).win_share > 0.35


@pytest.mark.parametrize("name", SHIPPED)
def test_without_luck_nothing_is_drawn(name):
    game, differs = playout.load(name), 0
    for view in views_in(name):
        first, second = (
            view.after(playout.Rng(seed), whole_turn=False, luck=False) for seed in (1, 2)
        )
        assert first.tobytes() == second.tobytes()
        mask = np.isin(np.arange(len(game.actions)), view.legal)[None]
        *_, rows = game.after(np.array([view.row()]), mask, playout.Rng(1), luck=False)
        assert rows.tobytes() == view.after(playout.Rng(1), luck=False).tobytes()
        differs += rows.tobytes() != view.after(playout.Rng(1)).tobytes()
    assert differs > 5


@pytest.mark.parametrize("name", ["copenhagen", "longshot"])
def test_the_views_before_luck_are_what_learned_judges(name):
    model, compared = playout.load_model(name), 0
    for view in views_in(name, "learned"):
        for one in playout.advise(view, "learned", seed=1):
            first, last = (
                view.after(playout.Rng(1), [one.action], whole, luck=False)
                for whole in (False, True)
            )
            if one.lead is not None and first == last:
                assert one.lead == model(last, game=name)[0]
                compared += 1
    assert compared > 30


def policies_in(data):
    [batch] = data.batches(10**5)
    return batch


@pytest.mark.parametrize(
    "bot", ["mcts:iterations=100", "expert:positions=300", "mcts:iterations=50,value=longshot"]
)
def test_collect_stores_what_a_search_thought_of_each_move(bot, tmp_path):
    batch = policies_in(playout.collect("longshot", bot, games=2, seed=1, out=tmp_path / "data"))
    assert batch.policies.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not batch.policies[~batch.mask].any()
    assert (batch.policies.argmax(axis=1) == batch.actions).all()
    assert np.mean(batch.policies.max(axis=1) < 0.9) > 0.3


def thoughtful(view, legal, rng):
    return playout.Choice(legal[-1], policy=np.asarray(legal) + 1.0, value=view.prize / 2)


@playout.batched
def thoughtful_batched(views, mask, rng):
    weights = np.tile(np.arange(mask.shape[1]) + 1.0, (len(views), 1))
    return playout.Choice((weights * mask).argmax(axis=1), weights, views["prize"] / 2)


@pytest.mark.parametrize("bot", [thoughtful, thoughtful_batched, playout.compiled(thoughtful)])
def test_collect_stores_a_choice(bot, tmp_path):
    batch = policies_in(
        playout.collect("gops:cards=4", bot, games=3, seed=1, out=tmp_path / "data")
    )
    weights = batch.mask * np.arange(1, 5)
    assert batch.policies == pytest.approx(weights / weights.sum(axis=1, keepdims=True))
    assert batch.values.tolist() == (batch.views["prize"] / 2).tolist()
    highest = games_of("gops", [lambda view, legal, rng: legal[-1], "random"])
    assert games_of("gops", [bot, "random"]) == highest
    view = playout.load("gops").start(1).view(0)
    assert playout.bot(bot)(view, view.legal, playout.Rng(1)) == 12


@pytest.mark.parametrize("form", [lambda function: function, playout.compiled])
def test_each_part_of_a_choice_may_be_left_out(form, tmp_path):
    bots = [
        lambda view, legal, rng: playout.Choice(legal[0], value=2),
        lambda view, legal, rng: playout.Choice(legal[0]),
    ]
    data = playout.collect(
        "gops:cards=3", [*map(form, bots)], games=1, seed=1, out=tmp_path / "data"
    )
    batch = policies_in(data)
    assert batch.policies.max(axis=1).tolist() == [1, 0] * 3
    assert np.nan_to_num(batch.values, nan=-1).tolist() == [2, -1] * 3


def careless(view, legal, rng, case=0):
    weights = np.ones(len(legal) + (case == 0)) * (-1 if case == 1 else 1)
    return playout.Choice(99 if case == 2 else legal[0], weights, np.inf if case == 3 else 0.0)


@playout.batched
def careless_batched(views, mask, rng, case=0):
    weights = np.ones((len(views), mask.shape[1] + (case == 0))) * (-1 if case == 1 else 1)
    actions = mask.argmax(axis=1) + 99 * (case == 2)
    return playout.Choice(actions, weights, np.full(len(views), np.inf if case == 3 else 0))


@pytest.mark.parametrize("bot", [careless, careless_batched, playout.compiled(careless)])
@pytest.mark.parametrize(
    ("case", "words"),
    [
        (0, "policy.* shape"),
        (1, "the weight -1.0"),
        (2, "99, which is not a legal"),
        (3, "value is"),
    ],
)
def test_a_choice_that_is_not_sound_is_the_bots_fault_in_any_run(bot, case, words):
    for run in playout.simulate, playout.replay:
        with pytest.raises(playout.BotError, match=words):
            run("gops", playout.bot(bot, case=case), seed=1)
