import pickle
import sys
import traceback

import numpy as np
import pytest

import playout
from tests.helpers import games_of

SEED = 3
# The first game that opens on the king: every bad bot below plays well until it sees that.
BAD_GAME = next(i for i in range(100) if playout.load("gops").start(SEED, i).view(0).prize == 13)


def failure_of(bot):
    with pytest.raises(playout.BotError) as caught:
        playout.simulate("gops", ["random", bot], 5000, seed=SEED, threads=2)
    return caught.value


def assert_locates_the_game(error, bot, words, index=BAD_GAME):
    assert (error.seat, error.seed, error.game_index) == (1, SEED, index)
    assert error.legal == list(range(13))
    for part in (
        error.bot,
        "seat 1",
        words,
        "0 (bid 1)",
        f"replay(game, bots, seed=3, index={index})",
    ):
        assert part in str(error)
    with pytest.raises(playout.BotError, match=f"game {index} of"):
        playout.replay("gops", ["random", bot], seed=SEED, index=index)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (13, "returned 13, which is not a legal action"),
        (-1, "returned -1"),
        (2**32, "returned 4294967296"),
        (2**70, "not a legal action"),
        (1.0, "returned 1.0 (float)"),
        (True, "returned True"),
        (np.True_, "an action is an int"),
        (None, "returned None"),
        ("bid 1", "returned 'bid 1'"),
        (np.array([1]), "ndarray"),
    ],
)
def test_a_wrong_answer_per_move(answer, words):
    def bad(view, legal, rng):
        return answer if (view.round, view.prize) == (0, 13) else np.int8(legal[0])

    assert_locates_the_game(failure_of(bad), bad, words)


def divides(view, legal, rng):
    return legal[0 // (13 - view.prize + view.round)]


def overreaches(view, legal, rng):
    return legal[view.prize] if view.round == 0 else legal[0]


@playout.batched
def divides_batched(views, mask, rng):
    for view in views:
        0 // int(13 - view["prize"] + view["round"])
    return mask.argmax(axis=1)


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (divides, ZeroDivisionError),
        (divides_batched, ZeroDivisionError),
        (playout.compiled(divides), ZeroDivisionError),
        (playout.compiled(overreaches), IndexError),
    ],
)
def test_a_bot_that_raises_keeps_its_traceback(bot, cause, capfd):
    error = failure_of(bot)
    assert_locates_the_game(error, bot, f"raised {cause.__name__}")
    assert isinstance(error.__cause__, cause)
    assert traceback.extract_tb(error.__cause__.__traceback__)[-1].name == bot.__name__
    assert capfd.readouterr().err == ""
    assert pickle.loads(pickle.dumps(error)).game_index == BAD_GAME


@pytest.mark.parametrize(
    ("function", "words", "index"),
    [
        (lambda views, mask, rng: np.where(views["prize"] == 13, 13, 0), "returned 13", BAD_GAME),
        (lambda views, mask, rng: views["prize"] / 1, "float64", 0),
        (lambda views, mask, rng: mask[:, 0], "bool", 0),
        (lambda views, mask, rng: mask.astype(int), "shape (1, 13)", 0),
        (lambda views, mask, rng: None, "returned None", 0),
    ],
)
def test_a_wrong_answer_for_a_batch(function, words, index):
    bot = playout.batched(function)
    assert_locates_the_game(failure_of(bot), bot, words, index)


def test_a_bot_that_fails_only_for_many_rows():
    error = failure_of(playout.batched(lambda views, mask, rng: mask[:1].argmax(axis=1)))
    assert "shape (1,)" in str(error)
    assert "for no row alone" in str(error)


@pytest.mark.parametrize(
    ("function", "words", "index"),
    [
        (
            lambda view, legal, rng: 2**32 if view.prize - view.round == 13 else legal[0],
            "4294967296",
            BAD_GAME,
        ),
        (
            lambda view, legal, rng: None if view.prize - view.round == 13 else legal[0],
            "None",
            BAD_GAME,
        ),
        (lambda view, legal, rng: legal[0] / 1, "float", 0),
    ],
)
def test_a_wrong_answer_from_compiled_code(function, words, index):
    bot = playout.compiled(function)
    assert_locates_the_game(failure_of(bot), bot, words, index)


def test_a_bot_that_does_not_compile():
    error = failure_of(playout.compiled(lambda view, legal, rng: view.prise))
    assert "cannot be compiled" in str(error)
    assert "prise" in str(error)


def test_a_call_that_does_not_compile_is_shown_with_its_line():
    def half(view, legal, rng):
        return legal[rng.below(len(legal) / 2)]

    line = half.__code__.co_firstlineno + 1
    assert f"below(playout.Rng, float64) (line {line})" in str(failure_of(playout.compiled(half)))


def test_a_compiled_bot_keeps_its_default_arguments():
    def shifted(view, legal, rng, step=1, weights=(2, 3), scale=1.5):
        return legal[int(view.prize * scale + step * weights[1]) % len(legal)]

    assert games_of("gops", playout.compiled(shifted)) == games_of("gops", shifted)
    starred = playout.compiled(lambda view, legal, rng, *, step=0: legal[step])
    assert "keyword-only parameter, such as step" in str(failure_of(starred))


def test_a_misspelt_field_lists_the_fields():
    assert "no field 'prise'; its fields are seat, players, prize" in str(
        failure_of(lambda view, legal, rng: view.prise)
    )


def test_exiting_and_failing_to_be_made_are_the_bots_faults():
    class Unmakeable:
        def __init__(self):
            raise OSError("no weights")

        def __call__(self, view, legal, rng):
            return legal[0]

    assert "OSError: no weights" in str(failure_of(Unmakeable))
    assert "SystemExit" in str(failure_of(lambda view, legal, rng: sys.exit()))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: lambda view: 0, r"\(view, legal, rng\) does not fit"),
        (lambda: dict, "needs a method __call__"),
        (lambda: playout.batched(dict), "cannot be a class"),
        (lambda: playout.bot(divides, depth=2), "unexpected keyword argument 'depth'"),
        (lambda: playout.factory(lambda game: None), "gives None, which is not a bot"),
        (lambda: 7, "a bot is a spec"),
    ],
)
def test_what_is_not_a_bot_is_refused_before_play(make, message):
    with pytest.raises(playout.InputError, match=message):
        playout.simulate("gops", [make(), "random"], 1)
