"""Value functions that fail, and calls that are wrong."""

import math
import traceback

import numba
import numpy as np
import pytest

import playout
from playout._base.messages import users_traceback
from tests.helpers import games_of
from tests.values.tools import first_view, worth, worth_batched, worth_compiled

GAME = playout.load("gops:cards=5")
BOTS = ["lookahead", "mcts:iterations=30,depth=1"]
# The functions below fail once the first prize was the 5.
DOOMED = [index for index in range(40) if GAME.start(1, index).view(0).prize == 5]


def raises(view):
    return 1 // int(view.past_prizes[0] - 5)


def gives(bad):
    return lambda view: bad if view.past_prizes[0] == 5 else 1.0


def in_a_batch(bad):
    return playout.batched(lambda views: np.where(views["past_prizes"][:, 0] == 5, bad, 1.0))


def spoils_its_batch(answer):
    def value(views):
        return answer(views) if (views["past_prizes"][:, 0] == 5).any() else np.ones(len(views))

    return playout.batched(value)


FAILURES = {
    "plain raises": (raises, "raised ZeroDivisionError"),
    "plain nan": (gives(math.nan), "returned nan"),
    "plain inf": (gives(-math.inf), "returned -inf"),
    "plain none": (gives(None), "returned None"),
    "plain text": (gives("1.5"), "returned '1.5'"),
    "plain array": (gives(np.ones(1)), "returned array"),
    "plain huge": (gives(10**400), "raised OverflowError"),
    "batched raises": (spoils_its_batch(lambda views: 1 // 0), "raised ZeroDivisionError"),
    "batched nan": (in_a_batch(math.nan), "returned nan"),
    "batched inf": (in_a_batch(math.inf), "returned inf"),
    "batched none": (spoils_its_batch(lambda views: None), "returned None"),
    "batched column": (spoils_its_batch(lambda views: np.ones((len(views), 1))), r", 1\), but"),
    "batched scalar": (spoils_its_batch(lambda views: 1.0), r"of shape \(\), but"),
    "compiled raises": (playout.compiled(raises), "raised ZeroDivisionError"),
    "compiled nan": (playout.compiled(gives(math.nan)), "returned nan"),
    "compiled inf": (playout.compiled(gives(math.inf)), "returned inf"),
    "compiled none": (playout.compiled(gives(None)), "returned None"),
    "compiled index": (
        playout.compiled(lambda view: view.scores[3 * (view.past_prizes[0] == 5)]),
        "raised IndexError",
    ),
}


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("case", FAILURES)
def test_a_failure_is_a_bot_error_that_can_be_replayed(case, bot):
    value, words = FAILURES[case]
    bots = ["random", playout.bot(bot, value=value)]
    with pytest.raises(playout.BotError, match=f"has a value function that .*{words}") as caught:
        playout.simulate(GAME, bots, games=40, seed=1)
    error = caught.value
    assert (error.seat, error.seed, error.game_index) == (1, 1, DOOMED[0])
    assert (error.__cause__ is not None) == ("raised" in words)
    with pytest.raises(playout.BotError) as again:
        playout.replay(GAME, bots, seed=1, index=error.game_index)
    assert str(again.value) == str(error)
    with pytest.raises(playout.BotError, match=words):
        playout.advise(GAME.start(1, DOOMED[0]).view(0), bots[1])


@pytest.mark.parametrize("case", ["plain nan", "batched raises", "batched nan", "compiled nan"])
def test_in_the_arena_only_those_games_are_forfeited(case):
    bot = playout.bot(BOTS[1], value=FAILURES[case][0])
    with pytest.warns(UserWarning, match=f"forfeited {2 * len(DOOMED)} of 80 games"):
        playout.compare(GAME, bot, "match", games=80, seed=1, workers=0)


def test_a_failure_of_the_batch_alone_is_named_as_that():
    value = playout.batched(lambda views: np.ones(min(len(views), 25)))
    with pytest.raises(playout.BotError, match="for a batch, but for no row alone"):
        playout.simulate(GAME, playout.bot("lookahead", value=value), games=4)


def test_a_compiled_value_that_is_no_number():
    bot = playout.bot("lookahead", value=playout.compiled(lambda view: view.scores))
    with pytest.raises(playout.BotError, match=r"returned array.* a value is one finite number"):
        playout.simulate(GAME, bot, games=1)


@pytest.mark.parametrize(
    ("spec", "options", "words"),
    [
        (
            "greedy",
            {"value": worth},
            "greedy has no option 'value'; mcts, lookahead, learned and expert take",
        ),
        ("mcts", {"depth": 3}, "depth needs a value function"),
        ("lookahead:value_w=[1,2]", {}, "value_w needs a value function"),
        ("lookahead:value=worth", {}, "module:name or a model's file, not 'worth'"),
        ("lookahead:value=math:nothing", {}, "unknown value function 'nothing' in math"),
        ("lookahead", {"value": 3}, "value must be a function of a view, not 3"),
        ("lookahead", {"value": dict}, "a value is a function of a view, not <class 'dict'>"),
        ("lookahead", {"value": lambda view, legal, rng: 0}, r"so \(view\) does not fit"),
        ("lookahead", {"value": worth, "w": 1}, "lookahead has no option 'w'"),
        ("lookahead", {"value": worth_batched, "value_x": 1}, r"\(views, x=...\) does not fit"),
        ("lookahead", {"value": worth_compiled, "value_x": 1}, r"\(view, x=...\) does not fit"),
        ("lookahead", {"value": worth_compiled, "value_w": 2}, r"w must be numbers, such as \["),
        ("lookahead", {"value": worth_compiled, "value_w": [1, [2]]}, "in rows of one length"),
        ("lookahead", {"value": worth_compiled, "value_w": ["a"]}, "w must hold numbers"),
        ("lookahead:value_w=[1,", {"value": worth}, "a list is numbers in brackets"),
        ("lookahead:value_w=[1,000]", {"value": worth}, "a list is numbers in brackets"),
        ("lookahead:value_w=[0,5 1,5]", {"value": worth}, "a list is numbers in brackets"),
        ("lookahead:value_w=1,2", {"value": worth}, "w must be numbers, such as"),
        ("lookahead:value_k=O.5", {"value": lambda view, k=1.0: k}, "k must be a number"),
        ("lookahead:value_on=no", {"value": lambda view, on=True: on}, "on must be true or false"),
        (
            "mcts",
            {"valeu": worth},
            "no option 'valeu'; its options are .*, rollout, and value_NAME",
        ),
        (worth, {}, "if it is a value function, give it to lookahead"),
        ("lookahead:worlds=0", {}, "worlds must be .*1 to 1,?000,?000"),
        ("mcts:leaves=5000", {"value": worth}, "leaves must be .*1 to 4,?096"),
    ],
)
def test_a_mistake_in_the_options_is_named(spec, options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.simulate(GAME, playout.bot(spec, **options), games=1)


@numba.njit
def helper(view):
    return 1 // int(view.past_prizes[0] - 5)


def test_a_failure_in_a_helper_has_its_own_traceback():
    bot = playout.bot("lookahead", value=playout.compiled(lambda view: helper(view)))
    with pytest.raises(playout.BotError, match="raised ZeroDivisionError") as caught:
        playout.simulate(GAME, bot, games=40, seed=1)
    assert "in helper" in "".join(traceback.format_exception(caught.value.__cause__))


LISTED = [1, 2]


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda view, legal, rng: view.after(rng, whole=True), r"a view has after\(rng, actions"),
        (lambda view, legal, rng: view.sample(rng).apply(0), r"a state has .*apply\(seat, action"),
        (lambda view, legal, rng: view.sample(rng).winner, "a state has to_act"),
        (lambda view, legal, rng: view.after(rng)["score"], "the fields are seat, players"),
        (lambda view, legal, rng: view.after(rng)[0].after(rng), "only a bot's view has 'after'"),
        (lambda view, legal, rng: LISTED[view.seat], "must be a NumPy array"),
    ],
)
def test_code_that_cannot_be_compiled_is_told_what_there_is(function, words):
    with pytest.raises(playout.BotError, match=f"cannot be compiled: .*{words}"):
        playout.simulate(GAME, playout.compiled(function), games=1)


def misuse(view, legal, rng, case=0):
    state = view.sample(rng)
    if case == 1:
        state.apply(view.seat, 99)
    elif case == 2:
        state.apply(view.seat, 2**32)
    elif case == 3:
        state.apply(2**32, legal[0])
    elif case == 4:
        state.apply(view.seat, legal[0])
        state.apply(view.seat, legal[1])
    elif case == 5:
        state.legal(-1)
    elif case == 6:
        state.view(2)
    elif case == 7:
        view.after(rng, legal - 1)
    elif case == 8:
        return view.after(rng)[len(legal)].pot
    elif case == 9:
        view.after(rng, np.zeros(5000, np.int64))
    return legal[0]


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (1, "action 99 is not legal for seat 0"),
        (2, "an action must be from"),
        (3, "seat must be from"),
        (4, "seat 0 is not to act"),
        (5, "there is no seat -1"),
        (6, "there is no seat 2"),
        (7, "action -1 is not legal"),
        (8, "IndexError"),
        (9, "at most 4,096 actions"),
    ],
)
def test_a_compiled_bot_that_breaks_the_rules_is_caught(case, words):
    with pytest.raises(playout.BotError, match=words) as caught:
        playout.simulate(GAME, playout.bot(playout.compiled(misuse), case=case), games=3, seed=1)
    assert caught.value.game_index == 0


@pytest.mark.parametrize("name", playout.games())
def test_a_compiled_bot_that_spoils_its_views_still_looks_ahead_from_the_true_ones(name):
    def vandal(view, legal, rng, spoils=False):
        seen = view.sample(rng).view(view.seat)
        first, kept = legal[0], [view, seen]
        if spoils:
            legal[:] = -5
            for one in kept:
                one.seat = one.players = 10**6
                one.scores[:] = -(10**6)
        total = kept[1].after(rng)["scores"].sum() + view.sample(rng).scores[0]
        return view.legal[(total + first) % len(legal)]

    bots = (playout.bot(playout.compiled(vandal), spoils=spoils) for spoils in (False, True))
    assert games_of(name, next(bots), 3) == games_of(name, next(bots), 3)


def test_a_batched_bot_that_spoils_its_views_is_refused():
    @playout.batched
    def vandal(views, mask, rng):
        views["hands"][-1, 1] = 0
        return GAME.after(views, mask, rng)

    with pytest.raises(playout.BotError, match="row 0: the row is no view of this game: hands"):
        playout.simulate(GAME, vandal, games=3)


VIEW = first_view("gops:cards=5")
ROWS, MASK = np.array([VIEW.row()]), np.ones((1, 5), bool)
RNG = playout.Rng(1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: VIEW.after(RNG, whole=True), r"after takes \(rng, actions=None, whole_turn=True"),
        (lambda: VIEW.after(), r"so \(\) does not fit"),
        (lambda: VIEW.evaluate(bot="greedy"), r"\*, bots='random', actions=None\), so \(bot="),
        (lambda: VIEW.sample(seed=1), r"View.sample takes \(rng\)"),
        (lambda: VIEW.row(1), r"View.row takes \(\), so \(...\)"),
        (lambda: RNG.below(high=3), r"Rng.below takes \(n\)"),
        (lambda: playout.Rng(sed=1), r"Rng takes \(seed=None\)"),
        (lambda: VIEW.after(RNG, True), "actions must be a list of legal actions, not True"),
        (lambda: VIEW.after(RNG, [1.0]), "an action must be an int, not float"),
        (lambda: VIEW.after(RNG, whole_turn="no"), "whole_turn must be True or False"),
        (lambda: VIEW.evaluate(1, 7, bots="match"), "rng must be"),
        (lambda: VIEW.evaluate(bots=["match"] * 3), "2 seats, but 3 bots"),
        (lambda: GAME.view_of(VIEW), "must be an array of gops's view_dtype"),
        (lambda: GAME.view_of(ROWS[[0, 0]]), "give one row, not 2"),
        (lambda: GAME.view_of(np.zeros(1, GAME.view_dtype)), "players cannot be 0"),
        (lambda: playout.load("gops").view_of(ROWS), "the row is no view of this game"),
        (lambda: GAME.after(ROWS, MASK[0], RNG), r"the mask must have the shape \(1, 5\)"),
        (lambda: GAME.after(ROWS, MASK * 0.5, RNG), "mask must be an array of bools"),
        (lambda: GAME.after(ROWS, MASK, None), "rng must be"),
        (
            lambda: GAME.after(VIEW.after(RNG, whole_turn=False)[:1], MASK, RNG),
            "row 0: action 0 .* is not legal",
        ),
        (lambda: playout.advise(GAME.start(1)), r"needs a View, such as state.view\(seat\)"),
        (
            lambda: playout.advise(GAME.view_of(VIEW.after(RNG, whole_turn=False)[0])),
            "seat 1 is to act",
        ),
        (lambda: playout.advise(VIEW, "random"), "'random' has no opinion of moves; choose from"),
        (lambda: playout.advise(VIEW, lambda view, legal, rng: 0), "has no opinion"),
    ],
)
def test_a_wrong_call_gets_one_line_of_our_own(call, words):
    with pytest.raises(playout.InputError, match=words) as caught:
        call()
    assert "\n" not in str(caught.value)


def test_a_wrong_keyword_is_still_a_type_error():
    with pytest.raises(TypeError):
        VIEW.after(RNG, whole=True)


def test_a_bot_that_fails_in_a_rollout_is_named():
    with pytest.raises(playout.BotError, match=r"(?s)returned 99.*a rollout of view\.evaluate"):
        VIEW.evaluate(2, bots=lambda view, legal, rng: 99)


def test_too_many_views_after_are_refused_before_any_row_is_read():
    game = playout.load("copenhagen")
    rows = 2**32 // (game.view_dtype.itemsize * len(game.actions)) + 1
    mask = np.ones((rows, len(game.actions)), bool)
    with pytest.raises(playout.InputError, match="limit of 4 GiB"):
        game.after(np.zeros(rows, game.view_dtype), mask, playout.Rng(1))


def test_a_batched_values_traceback_is_shown_once():
    @playout.batched
    def broken(views):
        raise ValueError("no value")

    with pytest.raises(playout.BotError) as caught:
        playout.simulate("gops", playout.bot("lookahead", value=broken), 5, seed=1)
    assert users_traceback(caught.value.__cause__).count("Traceback") == 1
