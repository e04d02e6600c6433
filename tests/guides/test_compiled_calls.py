"""In compiled code, a model, a built-in bot and `view.evaluate` give what they do in Python."""

import numpy as np
import pytest

import playout
from tests.helpers import games_of

MODEL = playout.load_model("longshot")
GREEDY, FLAT = playout.bot("greedy"), playout.bot("flat", playouts=2)


def by_the_model(view, legal, rng):
    likely = (
        legal[0]
        + np.argsort(-MODEL.policy(view)[legal[0] :], kind="mergesort")[: min(3, len(legal))]
    )
    rows = view.after(rng, likely, luck=False)
    merits = MODEL.win_share(rows) + 0.004 * MODEL(rows[::-1])[::-1]
    best = np.argmax(merits)
    if MODEL(rows[best]) < MODEL(view) - 2 and MODEL.policy(rows)[best].sum() < 2:
        return likely[0]
    return likely[best]


def by_other_bots(view, legal, rng):
    two = [GREEDY(view, legal, rng), FLAT(view, legal[:3], rng)]
    shares = view.evaluate(2, rng, bots="greedy", actions=two) + view.evaluate(1, rng)[:2].sum()
    shares += view.evaluate(1, rng, bots=(GREEDY, GREEDY), actions=two)
    return two[np.argmax(shares)]


@pytest.mark.parametrize("bot", [by_the_model, by_other_bots])
def test_a_bot_plays_as_it_does_in_python(bot):
    compiled = playout.compiled(bot)
    for game in "longshot", "longshot:stable=b":
        expected = games_of(game, [bot, "greedy"], 3)
        assert games_of(game, [compiled, "greedy"], 3, threads=2) == expected
        emulated = playout.bot(compiled)._player(playout.load(game)).as_python
        assert games_of(game, [emulated.function, "greedy"], 1)[0] == expected[0][:1]


def test_a_value_and_a_prior_call_a_model_that_is_an_option():
    def value(view, model=MODEL):
        return model(view)

    def prior(view, legal, model=None):
        return model.policy(view)

    def games(form):
        guides = {"value": form(value), "prior": form(prior), "prior_model": MODEL}
        return games_of(
            "longshot", [playout.bot("mcts:iterations=20,width=4", **guides), "greedy"], 2
        )

    assert games(playout.compiled) == games(lambda function: function)


def test_the_same_code_meets_each_game_under_its_own_options():
    model = playout.load_model("gops")

    def likeliest(view, legal, rng):
        return np.argmax(model.policy(view))

    compiled = playout.compiled(likeliest)
    for game in "gops:cards=5", "gops:cards=9,ties=discard":
        assert games_of(game, [compiled, "greedy"]) == games_of(game, [likeliest, "greedy"])
    with pytest.raises(playout.BotError, match="trained on gops, not on longshot"):
        playout.simulate("longshot", compiled, 1)


def mistaken(view, legal, rng, case=0):
    if case == 0:
        rows = view.after(rng)
        rows[0]["positions"][0] = 99
        return legal[int(MODEL(rows)[0] > 0)]
    if case == 1:
        return GREEDY(view, legal + 100, rng)
    return legal[np.argmax(view.evaluate(0, rng))]


@pytest.mark.parametrize(
    ("case", "words"),
    [(0, "positions cannot be 99"), (1, "legal must be some of"), (2, "playouts must be from")],
)
def test_a_mistake_gets_the_message_of_python(case, words):
    with pytest.raises(playout.BotError, match=words):
        playout.simulate("longshot", playout.bot(playout.compiled(mistaken), case=case), 1)


def test_what_cannot_be_called_is_named():
    plain = playout.bot(lambda view, legal, rng: legal[0])
    cases = {
        "only a built-in bot": lambda view, legal, rng: plain(view, legal, rng),
        r"evaluate\(playouts, rng": lambda view, legal, rng: legal[np.argmax(view.evaluate(3))],
    }
    for words, bot in cases.items():
        with pytest.raises(playout.BotError, match=words):
            playout.simulate("gops", playout.compiled(bot), 1)
