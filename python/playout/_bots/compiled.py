"""Turns a @playout.compiled function into machine code that the engine calls without the GIL."""

from __future__ import annotations

import copy
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numba
import numpy as np
from numba import types

from playout._base import _core
from playout._base.errors import BotError
from playout._bots.fingerprint import fingerprint
from playout._bots.forms import Compiled
from playout._bots.numba_rng import rng_at, rng_type
from playout._bots.players import MoveError, NativePlayer, attempt, checked
from playout._model.game import Game

_FAILED = -1


@dataclass(frozen=True)
class MachineCode:
    bot: _core.NativeBot
    owner: object  # frees the code when it is collected
    source: str  # a fingerprint of the function and the globals that numba froze into it


class _Record:
    """A view as compiled code sees it. NumPy's own record would give a method for `round`."""

    def __init__(self, view: _core.View) -> None:
        row = view._array()[0]
        for name in row.dtype.names:
            setattr(self, name, row[name] if row[name].ndim else int(row[name]))

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


@dataclass(eq=False)
class CompiledPlayer(NativePlayer):
    can_fail: ClassVar[bool] = True

    function: Callable[..., Any]
    code: MachineCode

    def move(self, view: _core.View, legal: Sequence[int], rng: _core.Rng, deal: int = 0) -> int:
        rng_before = copy.copy(rng)
        action = super().move(view, legal, rng)
        if action != _FAILED:
            return action
        # Machine code leaves no traceback, so make the same call again in Python.
        record = _Record(view)
        checked(attempt(self.function, record, np.array(legal, np.int32), rng_before), legal)
        raise MoveError(
            "failed in compiled code, though not when run as Python; numba gives a variable one "
            "type, so look for an action that may also be a float or None"
        )


def compiled_player(name: str, bot: Compiled, game: Game) -> CompiledPlayer:
    function = getattr(bot.function, "py_func", bot.function)  # it may be under @njit already
    source = fingerprint(function)
    code: MachineCode | None = bot.machine_code.get(game.name)
    if code is None or code.source != source:
        try:
            code = bot.machine_code[game.name] = _compile(function, game, source)
        except Exception as error:
            message = f"bot {name!r} cannot be compiled: {_reason(error, game)}"
            raise BotError(message, bot=name) from error
    return CompiledPlayer(name, code.bot, None, function, code)


def _reason(error: Exception, game: Game) -> str:
    if isinstance(error, KeyError):  # all that numba says of a record's missing attribute
        fields = ", ".join(game.view_dtype.names or ())
        return f"a compiled view has no {error}; it has no methods, and the fields {fields}"
    if call := re.search(r">>> _?(.+)", str(error)):
        reason = f"numba has no {call[1]}"
    else:
        lines = str(error).splitlines()
        reason = next((line for line in lines if line and "pipeline" not in line), "")
    place = getattr(error, "loc", None)
    if place is None or not place.line or place.filename == __file__:
        return reason
    return f"{reason} (line {place.line})"


def _compile(function: Callable[..., Any], game: Game, source: str) -> MachineCode:
    view_type = numba.from_dtype(game.view_dtype)
    extras = list(inspect.signature(function).parameters.values())[3:]
    if names := [one.name for one in extras if one.kind is one.KEYWORD_ONLY]:
        raise TypeError(f"numba takes no keyword-only parameter, such as {names[0]}: drop the *")
    defaults = [types.Omitted(one.default) for one in extras if one.default is not one.empty]
    arguments = (view_type, types.int32[::1], rng_type, *defaults)
    body = numba.njit(arguments, boundscheck=True)(function)
    returned = body.nopython_signatures[0].return_type
    is_action = isinstance(getattr(returned, "type", returned), types.Integer)  # or Optional

    def call(view: Any, legal: Any, count: Any, rng: Any) -> Any:
        # A cfunc would print an exception and swallow it.
        try:
            action = np.int64(
                body(numba.carray(view, 1)[0], numba.carray(legal, count), rng_at(rng)) + 0
            )
        except Exception:
            return _FAILED
        return action if 0 <= action < 2**31 else _FAILED

    def refuse(view: Any, legal: Any, count: Any, rng: Any) -> Any:
        return _FAILED

    signature = types.int32(
        types.CPointer(view_type),
        types.CPointer(types.int32),
        types.int32,
        types.CPointer(types.uint64),
    )
    entry = numba.cfunc(signature)(call if is_action else refuse)
    return MachineCode(_core.compiled_bot(entry.address), entry, source)
