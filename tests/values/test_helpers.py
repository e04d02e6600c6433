"""Helpers of compiled functions are compiled afresh, and under guard."""

import sys
import types

import numba
import numpy as np
import pytest
from numba.core.runtime import _nrt_python, rtsys
from numba.experimental import jitclass
from numba.extending import overload, overload_method, register_jitable

import playout
from tests.helpers import games_of
from tests.runs.test_running import interrupted
from tests.values.tools import first_view

pytestmark = pytest.mark.filterwarnings("ignore::numba.NumbaExperimentalFeatureWarning")

VIEW = first_view("gops")
BIT = 0


@numba.njit(parallel=True)
def parallel():
    total = 0
    for _ in numba.prange(1):
        total += BIT
    return total


@numba.njit(fastmath=True)  # numba itself aborts if the options of these two differ
def even(n):
    if n == 0:
        return BIT
    return odd(n - 1)


@numba.njit
def odd(n):
    if n == 0:
        return 0
    return even(n - 1)


@register_jitable
def jitable():
    return BIT


def overloaded():
    raise NotImplementedError


overload(overloaded)(lambda: lambda: BIT)
vectorized = numba.vectorize(lambda x: x * BIT)
in_c = numba.cfunc("int64()")(lambda: BIT)
declared = numba.njit("int64()")(lambda: jitable())
PAIR = declared, in_c


@jitclass
class Box:
    n: int

    def __init__(self):
        self.n = BIT

    def __len__(self):
        return self.n * BIT


BOX = Box.class_type.instance_type
size_of = numba.njit(numba.int64(BOX))(lambda box: box.n)


@pytest.mark.early
def test_helpers_of_every_kind_have_todays_globals_here_and_in_a_worker(monkeypatch):
    given = numba.njit(lambda: BIT)

    @playout.compiled
    def bot(view, legal, rng, default=given):
        found = parallel() * even(4) * overloaded() * vectorized(1) * len(Box()) * default()
        boxes = numba.typed.List.empty_list(BOX)
        boxes.append(Box())
        found *= size_of(boxes[0])
        return legal[-1] if found * PAIR[view.pot % 2]() else legal[0]

    assert given() == vectorized(1) == 0
    monkeypatch.setattr(sys.modules[__name__], "BIT", 1)
    expected = games_of("gops", [lambda view, legal, rng: legal[-1], "random"], 4)
    assert games_of("gops", [bot, "random"], 4, threads=2) == expected
    assert games_of("gops", [bot, "random"], 4, workers=1) == expected


def test_a_value_function_reads_the_fields_of_a_helpers_new_helper():
    helpers = types.ModuleType("helpers")
    outer = numba.njit(lambda view, module: module.inner(view))
    value = playout.compiled(lambda view: outer(view, helpers))
    for inner in (lambda view: view.scores[0]), (lambda view: -view.hands[0].argmax()):
        helpers.inner = numba.njit(inner)
        fast, slow = (playout.bot("lookahead", value=one) for one in (value, inner))
        assert games_of("gops", fast, 2) == games_of("gops", slow, 2)


@numba.njit(boundscheck=False)
def deeper(n):
    if n < 0:
        return 0
    return deeper(n + 1) + deeper(n + 2)


TABLE = np.arange(3)
look_up = numba.vectorize(lambda index: TABLE[index])
POINTERS = (numba.njit("int64(int64)")(lambda index: TABLE[index]),) * 2


@playout.compiled
def careless(view, legal, rng, case=0):
    kept = [np.ones(3) for _ in range(20)]
    if case == 1:
        return view.hands.flat[39]
    if case == 2:
        kept[0].flat[-4] = 1
    if case == 3:
        return look_up(3)
    if case == 4:
        return POINTERS[view.seat](3)
    if case == 5:
        return np.take_along_axis(legal, legal + 1, axis=0)[0]
    if case == 6:
        return deeper(0)
    if case == 7:
        raise ValueError(case)
    return legal[-1] + TABLE.flat[-3] * len(kept)


@pytest.mark.early
def test_a_mistake_is_an_error_and_leaks_nothing():
    errors = ["IndexError"] * 5 + ["RecursionError", "ValueError"]
    assert playout.bot(careless)(VIEW, VIEW.legal, playout.Rng(1)) == 12
    _nrt_python.memsys_enable_stats()
    try:
        before = rtsys.get_allocation_stats()
        for case, error in enumerate(errors, 1):
            with pytest.raises(playout.BotError, match=f"raised {error}"):
                playout.simulate("gops", playout.bot(careless, case=case), games=4, threads=2)
        after = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert after.alloc - before.alloc == after.free - before.free > 0


@numba.njit
def spin(view):
    state = view.players
    while state > 0:
        try:
            for _ in range(2**62):
                state = state * 3 % 1_000_003
        except Exception:
            state += 1
    return state


def test_ctrl_c_stops_an_endless_loop():
    bot = playout.bot(playout.compiled(lambda view, legal, rng: spin(view)))
    looker = playout.bot("lookahead", value=playout.compiled(spin))
    for one in bot, looker:
        one._player(VIEW.game)  # so that it is not the compiler that is stopped
        with interrupted():
            playout.simulate("gops", one, threads=2)
    with interrupted():
        bot(VIEW, VIEW.legal, playout.Rng(1))


@overload_method(numba.types.Array, "first_of_mine")
def _first(array):
    return lambda array: array[0]


STENCIL = numba.stencil(lambda array: array[0])


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda view, legal, rng: legal.first_of_mine(), "an extension of numba from tests"),
        (lambda view, legal, rng: STENCIL(legal)[0], "@stencil cannot be checked"),
    ],
)
def test_what_cannot_be_compiled_afresh_is_refused(function, words):
    with pytest.raises(playout.BotError, match=words):
        playout.simulate("gops", playout.compiled(function), games=1)
