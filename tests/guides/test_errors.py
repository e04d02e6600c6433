"""A guide that fails is a BotError that can be replayed."""

import copy
import itertools
import pickle
import re

import numpy as np
import pytest

import playout
from tests.guides.tools import ROLLOUTS, views_in
from tests.values.tools import FORMS

GAME = "gops:cards=5"
FAULTS = {
    "raised ZeroDivisionError": 0,
    "the weight nan, but": 1,
    "the weight inf, but": 2,
    "the weight -1.0, but": 3,
    "a weight of 0 for every legal action": 4,
    "shape": 5,
}


def flawed(view, legal, fault=0):
    weights = np.ones(len(legal))
    if view.round == 2 and view.prize == 5:
        weights[0] = (1 // (fault > 0), np.nan, np.inf, -1.0, 0.0, 1.0)[fault] * 1.0
        weights *= fault != 4
        if fault == 5:
            return np.ones(6)
    return weights


def flawed_compiled(view, legal, fault=0):
    weights = np.ones(len(legal))
    if view.round == 2 and view.prize == 5:
        weights[0] = np.array([1 / fault, np.nan, np.inf, -1.0, 0.0, 1.0])[fault]
        weights *= fault != 4
        if fault == 5:
            return np.ones(6)
    return weights


@playout.batched
def flawed_batched(views, mask, fault=0):
    weights = np.ones(mask.shape)
    if (bad := (views["round"] == 2) & (views["prize"] == 5)).any():
        weights[bad] = (1 // (fault > 0), np.nan, np.inf, -1.0, 0.0, 1.0)[fault]
        if fault == 5:
            return weights[:, 1:]
    return weights


PRIORS = {"plain": flawed, "batched": flawed_batched, "compiled": playout.compiled(flawed_compiled)}


def failure_of(bot):
    with pytest.raises(playout.BotError) as caught:
        playout.simulate(GAME, [bot, "random"], games=50, seed=1)
    error = caught.value
    with pytest.raises(playout.BotError) as again:
        playout.replay(GAME, [bot, "random"], seed=error.seed, index=error.game_index)
    # A batch is smaller in a replay.
    first, second = (re.sub(r"\(\d+,", "(", str(one)).splitlines() for one in (error, again.value))
    assert first[:2] == second[:2]
    return str(error)


@pytest.mark.parametrize("words", FAULTS)
@pytest.mark.parametrize("form", PRIORS)
@pytest.mark.parametrize("bot", ["learned", "mcts:iterations=100"])
def test_a_bad_prior(bot, form, words):
    found = failure_of(playout.bot(bot, prior=PRIORS[form], prior_fault=FAULTS[words]))
    assert "has a prior that" in found
    assert words in found


@pytest.mark.parametrize("value", ["plain", "batched"])
def test_a_compiled_prior_is_explained_beside_a_value_in_python(value):
    bot = playout.bot("mcts:iterations=100", value=FORMS[value], prior=PRIORS["compiled"])
    assert "has a prior that returned the weight nan" in failure_of(playout.bot(bot, prior_fault=1))


@pytest.mark.parametrize("answer", [None, "heavy", [[1, 1]], [1, [1]], 1.0, {0: 1}, [1j] * 5, []])
def test_a_prior_that_gives_no_weights(answer):
    found = failure_of(playout.bot("learned", prior=lambda view, legal: answer))
    assert "but needs a weight for each of the 5 legal actions" in found


def test_a_compiled_prior_that_gives_no_weights():
    bot = playout.bot("learned", prior=playout.compiled(lambda view, legal: 1.5))
    assert "has a prior that returned 1.5, but needs a weight" in failure_of(bot)


def cheat(view, legal, rng):
    return 77 if view.round == 3 else legal[0]


@pytest.mark.parametrize(
    "rollout",
    [
        cheat,
        playout.compiled(cheat),
        playout.batched(lambda views, mask, rng: np.where(views["round"] == 3, 77, mask.argmax(1))),
    ],
)
def test_a_rollout_that_breaks_the_rules(rollout):
    found = failure_of(playout.bot("mcts:iterations=30", rollout=rollout))
    assert "has a rollout that returned 77, which is not a legal action" in found


def test_the_message_has_the_legal_actions_that_the_guide_was_given():
    bot = playout.bot("mcts:iterations=10", rollout=lambda view, legal, rng: 0)
    [given] = re.findall(r"of the search, with the legal actions \[(.*)\]", failure_of(bot))
    assert "0" not in given


class Tracked:
    def __array__(self, *arguments, **options):
        raise RuntimeError("it requires grad")


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        (lambda view, legal: Tracked(), "it requires grad"),
        (playout.batched(lambda views, mask: (mask[:, 0], mask)), "returned a tuple of arrays"),
    ],
)
def test_a_network_that_is_called_wrongly(prior, words):
    assert words in failure_of(playout.bot("learned", prior=prior))


def test_a_rollout_that_never_ends_the_game_is_cut_off():
    game = playout.load("playout.examples.pig:Pig", target=20)
    hold = game.action("hold")
    bot = playout.bot("mcts:iterations=2", rollout=lambda view, legal, rng: hold)
    view = game.start(1).view(0)
    assert bot(view, view.legal, playout.Rng(1)) in view.legal


def test_in_the_arena_only_the_games_in_which_it_fails_are_lost():
    bot = playout.bot("learned", prior=flawed_batched, prior_fault=1)
    plain = playout.bot("learned", prior=flawed, prior_fault=1)
    found, expected = (
        playout.tournament(GAME, {"a": one, "b": "greedy"}, 60, seed=1, workers=0)
        for one in (bot, plain)
    )
    assert 0 < len(found.forfeits) == len(expected.forfeits) < 60
    assert {one.cause for one in found.forfeits} == {"error"}


@pytest.mark.parametrize(
    ("bot", "options", "words"),
    [
        (
            "lookahead",
            {"prior": flawed},
            "no option 'prior'; mcts, learned and expert take a prior",
        ),
        ("learned", {"rollout": "greedy"}, "no option 'rollout'; mcts and expert take a rollout"),
        ("expert", {"prior_w": 1}, "prior_w needs a prior"),
        ("expert", {"rollout_w": 1}, "rollout_w needs a rollout"),
        ("expert", {"prior": "gops", "prior_w": 1}, "a model has no options"),
        ("expert", {"prior": "longshot"}, "trained on longshot, not on gops"),
        ("expert", {"prior": "greedy"}, "a prior is file.py:name"),
        ("expert", {"prior": playout.bot("learned")}, "a function or a model, not the bot"),
        ("expert", {"prior": 3}, "prior must be a function"),
        ("expert", {"prior": lambda view: 1}, r"\(view, legal\)"),
        ("expert", {"prior": flawed, "prior_w": 1}, "'w'"),
        ("expert", {"rollout": 3}, "rollout must be a bot"),
        ("expert", {"rollout": "gredy"}, "greedy"),
        ("expert", {"rollout": "flat", "rollout_playouts": 0}, "playouts must be"),
        ("mcts", {"leaves": 3}, "leaves needs a value function, a prior or a rollout"),
        ("mcts", {"rollout": ROLLOUTS["plain"], "depth": 3}, "depth needs a value function"),
    ],
)
def test_a_mistake_in_the_options_is_named(bot, options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.simulate("gops", playout.bot(bot, **options), 1)


def test_a_view_before_luck_is_refused_when_it_is_pickled_and_not_when_that_is_opened():
    shown, refused = [], []

    def keeping(view, legal):
        shown.append(view)
        return np.ones(len(legal))

    for view in itertools.islice(views_in("copenhagen"), 15):
        playout.advise(view, playout.bot("expert", prior=keeping, positions=300), seed=1)
    for view in shown:
        try:
            pickled = pickle.dumps(view)
        except playout.InputError as error:
            refused.append((view, str(error)))
        else:
            assert pickle.loads(pickled) == view
    view, message = refused[0]
    assert re.search(r"cannot be pickled.*before a turn's luck.*view\.row\(\)", message)
    assert copy.copy(view) == copy.deepcopy(view) == view
