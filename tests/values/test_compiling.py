"""What is compiled when, and with which options."""

import types

import numba
import numpy as np
import pytest

import playout
from playout._jit import compiling, machine_code
from playout._jit.reads import fields_read
from tests.helpers import ROOT, games_of, run_python
from tests.values.tools import first_view, worth

VIEW = first_view("gops")


@pytest.fixture
def compilations(monkeypatch, tmp_path):
    made, body = [], compiling._Body
    monkeypatch.setenv("PLAYOUT_CACHE", str(tmp_path))
    monkeypatch.setattr(machine_code, "_compiled", {})
    monkeypatch.setattr(compiling, "_Body", lambda *given: made.append(given) or body(*given))
    return made


def move_of(bot, **options):
    return playout.bot(bot, **options)(VIEW, VIEW.legal, playout.Rng(1))


def test_numbers_and_arrays_reach_a_bot_at_run_time(compilations):
    @playout.compiled
    def pick(view, legal, rng, w=np.zeros(2), grid=[[0]], step=0, scale=1.0, on=True, name="pot"):  # noqa: B006, B008
        return int((w.sum() + grid[-1, 0] + step) * scale * on) + (view[name] < 0)

    assert move_of(pick) == 0
    assert move_of(pick, w=[1, 2, 3]) == move_of(pick, w=np.arange(4)[::-1]) == 6
    assert move_of(pick, grid=[[1, 2], [3, 4]], step=np.int8(2), scale=2) == 10
    assert move_of(pick, w=(0.5, 1), scale=4.0, on=False) == 0
    assert len(compilations) == 1


def test_new_weights_for_a_value_function_are_not_compiled(compilations):
    value = playout.compiled(worth)
    for weights in ([1, 1], np.array([0.25, 3]), (2, 0.5, 9)):
        fast, slow = (playout.bot("lookahead", value=f, value_w=weights) for f in (value, worth))
        assert games_of("longshot", fast, 2) == games_of("longshot", slow, 2)
    assert len(compilations) == 1


def test_a_global_that_only_shares_a_fields_name_compiles_nothing(compilations):
    scope = {}
    value = playout.compiled(eval("lambda view: view.scores[0]", scope))
    for scope["scores"] in [1], [2]:
        assert move_of("lookahead", value=value) == 12
    assert len(compilations) == 1


def test_an_option_is_a_copy_that_cannot_be_written_to():
    def remember(view, legal, rng, w=np.zeros(1)):  # noqa: B008
        w[0] += 1
        return legal[0]

    with pytest.raises(playout.BotError, match=r"cannot be compiled.*readonly array"):
        move_of(playout.compiled(remember))


def test_a_default_that_must_be_a_constant_still_is():
    assert move_of(playout.compiled(lambda view, legal, rng, at=1: (0.5, 7)[at])) == 7


def test_a_factory_compiles_once_for_the_same_options(compilations):
    @playout.factory
    def make(game, shift=0):
        table = np.arange(13) + shift

        @numba.njit
        def helper(prize):
            return table[prize - 1] % 13

        return playout.compiled(lambda view, legal, rng: helper(view.prize))

    moves = [move_of(make, shift=shift) for shift in (1, 1, 2, 1, 2)]
    assert moves == [(VIEW.prize - 1 + shift) % 13 for shift in (1, 1, 2, 1, 2)]
    assert len(compilations) == 2


def test_kept_code_follows_a_modules_attribute_and_a_new_helper():
    settings = types.ModuleType("settings")

    def make():
        helper = numba.njit(lambda: settings.inner)
        return playout.compiled(lambda view, legal, rng: settings.outer + helper())

    for settings.outer, settings.inner in (1, 2), (4, 2), (4, 5):
        assert move_of(make()) == settings.outer + settings.inner


def test_a_bot_object_follows_a_setting_from_one_move_to_the_next():
    settings = types.ModuleType("settings")
    bot = playout.bot(playout.compiled(lambda view, legal, rng: settings.bids[0]))
    for settings.bids in (1,), np.array([2]), np.full(10**5, 3), np.full(10**5, 4):
        assert bot(VIEW, VIEW.legal, playout.Rng(1)) == settings.bids[0]


def test_kept_code_does_not_follow_a_large_array_that_another_bot_has_changed():
    def make(table):
        return playout.compiled(lambda view, legal, rng: table[view.seat])

    first = np.full(200_000, 3)
    assert move_of(make(first)) == 3
    first[:] = 5
    assert move_of(make(np.full(200_000, 3))) == 3


def test_the_users_own_njit_options_hold():
    def divide(view, legal, rng):
        return legal[-1] if 1.0 / view.round > 99 else legal[0]

    assert move_of(playout.compiled(numba.njit(error_model="numpy", parallel=True)(divide))) == 12
    with pytest.raises(playout.BotError, match="ZeroDivisionError"):
        move_of(playout.compiled(numba.njit(divide)))


def test_a_helper_that_was_declared_for_rows_takes_a_view():
    row = numba.from_dtype(VIEW.game.view_dtype)
    prize = numba.njit(numba.int32(row))(lambda view: view.prize)

    @playout.compiled
    def either(view, legal, rng):
        one = view if rng.below(1) == 0 else view.after(rng)[0]
        return prize(view) + prize(one) - view.prize - 1

    assert move_of(either) == VIEW.prize - 1


def test_one_compiled_function_can_call_another_and_follows_its_changes():
    weights = np.array([1.0, 0.0])

    @playout.compiled
    def inner(view, w=np.ones(2)):  # noqa: B008
        return weights[0] * w[0] * view.scores[0]

    @playout.compiled
    def by_hand(view, legal, rng):
        return legal[np.array([inner(row) for row in view.after(rng, whole_turn=True)]).argmax()]

    outer = playout.compiled(lambda view: inner(view))
    for weights[0] in 1, -1:
        scores = weights[0] * VIEW.after(playout.Rng(1), whole_turn=True)["scores"][:, 0]
        assert move_of(by_hand) == scores.argmax()
        assert move_of("lookahead", value=outer) in ([12] if weights[0] > 0 else [0])
    assert fields_read(outer.function, VIEW.game.view_dtype.names) == ["scores"]


@numba.njit
def _pot(weight, seen):
    return weight * seen.pot


def _through_helpers(view):
    alias = view
    return _pot(2, alias) + _pot(seen=view, weight=view["round"])


def _in_a_comprehension(view):
    return sum([view.scores[place] for place in range(view.players)])


def _in_a_tuple(view):
    return (view, 1)[0].pot


def _by_a_variable(view, name="pot"):
    return view[name]


@pytest.mark.parametrize(
    ("function", "needed", "is_exact"),
    [
        (worth, {"scores"}, True),
        (_through_helpers, {"pot", "round"}, True),
        (_in_a_comprehension, {"scores", "players"}, False),
        (_in_a_tuple, {"pot"}, False),
        (_by_a_variable, {"pot"}, False),
    ],
)
def test_the_fields_that_a_function_reads_are_found(function, needed, is_exact):
    found = set(fields_read(function, VIEW.game.view_dtype.names))
    assert found == needed if is_exact else found >= needed


WITHOUT_JIT = """
import sys, playout
from tests.conformance.test_rules_inside import explorer
from tests.helpers import games_of
from tests.values.tools import worth_compiled

def traced(view, legal, rng, w=[0.0]):
    return legal[int(w[0] + view.after(rng)[0].round) % len(legal)]

for bot in playout.compiled(explorer), playout.bot(playout.compiled(traced), w=[2]):
    print(games_of("gops", [bot, playout.bot("lookahead", value=worth_compiled)], 3))
print("frames" if sys.modules["playout._jit.machine_code"]._compiled == {} else "machine code")
"""


@pytest.mark.slow
def test_without_the_jit_the_same_games_are_played_as_python():
    on, off = (
        run_python("-c", WITHOUT_JIT, env={"NUMBA_DISABLE_JIT": flag}, cwd=ROOT) for flag in "01"
    )
    assert on.stdout.endswith("machine code\n"), on.stderr
    assert off.stdout == on.stdout.replace("machine code", "frames"), off.stderr
