"""Compiles a bot or a guide into a C function that the engine calls without the GIL."""

import math
import warnings
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaExperimentalFeatureWarning

from playout._base import _core
from playout._jit.answers import action_in, are_numbers, is_move, is_number, write_numbers
from playout._jit.arguments import Arguments
from playout._jit.callees import SYMBOLS, FreshWithCallees, enter
from playout._jit.entry import Entry, Role
from playout._jit.helpers import Jitted
from playout._jit.pipeline import entry_point
from playout._jit.reads import fields_read, is_read
from playout._jit.rng import rng_at, rng_type, seed_others
from playout._jit.rules import ViewType
from playout._jit.runtime import calls_any, finish, has_draws, may_hide_failure
from playout._jit.unpacking import WORDS, type_of, unpacker
from playout._model.game import Game
from playout.errors import InputError

FAILED = -1
_MAX_ACTIONS = _core.MAX_ACTIONS


def compiled_as(role: Role, function: Jitted, game: Game, arguments: Arguments) -> Entry:
    compile_as = {Role.BOT: _compile_bot, Role.VALUE: _compile_value, Role.PRIOR: _compile_prior}
    # numba warns when it merely considers a view's code for a plain row.
    with warnings.catch_warnings(action="ignore", category=NumbaExperimentalFeatureWarning):
        return compile_as[role](function, game, arguments)


class _Body:
    """The user's function, compiled, with what an entry needs to call it."""

    def __init__(self, function: Jitted, arguments: Arguments, *first: Any) -> None:
        fresh = FreshWithCallees()
        options = [
            type_of(kind) if kind else types.Omitted(fresh.of(value))
            for value, kind in arguments.with_kinds()
        ]
        self.function = fresh.compiled(function, *first, *options)
        returned = self.function.nopython_signatures[-1].return_type
        self.returned = returned.type if isinstance(returned, types.Optional) else returned
        self.unpack = unpacker(options)
        self.may_hide = may_hide_failure(self.function)
        self.callees = fresh.numbered() if calls_any(self.function, SYMBOLS) else None
        # Among the words: the address of its callees, if it has any.
        self.callees_at = -1 if self.callees is None else len(arguments.words) - 1

    def reads(self, game: Game) -> tuple[str, ...]:
        return tuple(fields_read(self.function.py_func, game.view_dtype.names or ()))

    def refuse_draws(self, kind: str) -> None:
        if has_draws(self.function):
            raise InputError(
                f"it draws random numbers, which a compiled {kind} cannot repeat from the "
                "seed; a plain one can"
            )


def _compile_bot(function: Jitted, game: Game, arguments: Arguments) -> Entry:
    view_type = ViewType(numba.from_dtype(game.view_dtype))
    made = _Body(function, arguments, view_type, types.int32[::1], rng_type)
    body, unpack, may_hide, callees_at = made.function, made.unpack, made.may_hide, made.callees_at
    draws = has_draws(body)

    def call(view: Any, legal: Any, count: Any, rng: Any, words: Any) -> Any:
        if draws:
            seed_others(rng_at(rng))
        if callees_at >= 0:
            enter(words[callees_at])
        # A cfunc would print an exception and swallow it. numba takes no * in a tuple here.
        try:
            given = (view, numba.carray(legal, count), rng_at(rng)) + unpack(words)  # noqa: RUF005
            action = action_in(body(*given), view)
        except Exception:
            finish()
            return FAILED
        return FAILED if (may_hide and finish()) or not 0 <= action < 2**31 else action

    def refuse(view: Any, legal: Any, count: Any, rng: Any, words: Any) -> Any:
        return FAILED

    pointer = types.CPointer
    signature = types.int32(
        view_type, pointer(types.int32), types.int32, pointer(types.uint64), WORDS
    )
    entry = entry_point(call if is_move(made.returned) else refuse, signature)
    return Entry(entry, made.reads(game), made.callees, is_read(body.py_func, place=1), draws)


def _compile_value(function: Jitted, game: Game, arguments: Arguments) -> Entry:
    row_type = numba.from_dtype(game.view_dtype)
    made = _Body(function, arguments, row_type)
    made.refuse_draws("value function")
    body, unpack, may_hide, callees_at = made.function, made.unpack, made.may_hide, made.callees_at

    def call(view: Any, words: Any) -> Any:
        if callees_at >= 0:
            enter(words[callees_at])
        try:
            given = (numba.carray(view, 1)[0],) + unpack(words)  # noqa: RUF005
            value = np.float64(body(*given) * 1.0)
        except Exception:
            finish()
            return math.nan
        return math.nan if may_hide and finish() else value

    def refuse(view: Any, words: Any) -> Any:
        return math.nan

    signature = types.float64(types.CPointer(row_type), WORDS)
    entry = entry_point(call if is_number(made.returned) else refuse, signature)
    return Entry(entry, made.reads(game), made.callees)


def _compile_prior(function: Jitted, game: Game, arguments: Arguments) -> Entry:
    row_type = numba.from_dtype(game.view_dtype)
    made = _Body(function, arguments, row_type, types.int32[::1])
    made.refuse_draws("prior")
    body, unpack, may_hide, callees_at = made.function, made.unpack, made.may_hide, made.callees_at

    def call(view: Any, legal: Any, count: Any, weights: Any, words: Any) -> Any:
        if callees_at >= 0:
            enter(words[callees_at])
        try:
            given = (numba.carray(view, 1)[0], numba.carray(legal, count)) + unpack(words)  # noqa: RUF005
            written = write_numbers(body(*given), numba.carray(weights, _MAX_ACTIONS))
        except Exception:
            finish()
            return 0
        return 0 if may_hide and finish() else written

    def refuse(view: Any, legal: Any, count: Any, weights: Any, words: Any) -> Any:
        return 0

    pointer = types.CPointer
    signature = types.int32(
        pointer(row_type), pointer(types.int32), types.int32, pointer(types.float64), WORDS
    )
    entry = entry_point(call if are_numbers(made.returned) else refuse, signature)
    return Entry(entry, made.reads(game), made.callees)
