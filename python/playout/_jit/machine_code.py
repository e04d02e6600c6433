"""Compiles a bot or a value function into a C function that the engine calls without the GIL."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import types

from playout._base.calls import check_call
from playout._base.forms import source_of
from playout._jit.arguments import WORDS, Arguments, unpacker
from playout._jit.fresh import Fresh
from playout._jit.frozen import Frozen
from playout._jit.helpers import Jitted, jitted
from playout._jit.pipeline import entry_point
from playout._jit.reads import fields_read, is_read
from playout._jit.reasons import reason_for
from playout._jit.rng import rng_at, rng_type, seed_others
from playout._jit.rules import ViewType
from playout._jit.runtime import finish, has_draws, may_hide_failure
from playout._model.game import Game
from playout.errors import BotError, InputError

FAILED = -1
_KEPT = 256


@dataclass(frozen=True)
class Entry:
    function: Any  # a numba cfunc, which owns the code
    reads: tuple[str, ...]  # the fields of its view
    reads_legal: bool = False
    draws: bool = False  # from `random` or `np.random`


@dataclass(frozen=True)
class Role:
    """What a function is compiled as."""

    parameters: tuple[str, ...]
    compile: Callable[[Jitted, Game, Arguments], Entry]


@dataclass(frozen=True)
class MachineCode:
    """The engine holds only addresses, so this must be kept for as long as it may call them."""

    entry: Entry
    arguments: Arguments
    frozen: Frozen

    @property
    def addresses(self) -> tuple[int, int]:
        return self.entry.function.address, self.arguments.words.ctypes.data


_compiled: dict[Hashable, tuple[Frozen, Entry]] = {}


def arguments_of(name: str, role: Role, function: Any, options: Mapping[str, Any]) -> Arguments:
    check_call(name, source_of(function), list(role.parameters), options)
    try:
        return Arguments(source_of(function), len(role.parameters), options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:
        raise BotError(f"bot {name!r} cannot be compiled: {error}", bot=name) from error


def machine_code(
    name: str, role: Role, function: Any, arguments: Arguments, game: Game
) -> MachineCode:
    try:
        try:
            return _kept_or_new(role, function, game, arguments)
        except numba.TypingError:  # a default may be needed as a constant, to index a tuple
            fixed = Arguments(source_of(function), len(role.parameters), arguments.options, False)
            if fixed.varying == arguments.varying:
                raise
            return _kept_or_new(role, function, game, fixed)
    except Exception as error:
        message = f"bot {name!r} cannot be compiled: {reason_for(error, game)}"
        raise BotError(message, bot=name) from error


def _kept_or_new(role: Role, function: Any, game: Game, arguments: Arguments) -> MachineCode:
    own = jitted(function)
    frozen = Frozen(own, arguments.constants)
    key = role, game.view_dtype, arguments.varying, frozen.key
    kept = _compiled.pop(key, None)
    if kept is None or not kept[0].is_intact:
        kept = frozen, role.compile(own, game, arguments)
    _compiled[key] = kept
    for oldest in list(_compiled)[:-_KEPT]:
        _compiled.pop(oldest, None)
    return MachineCode(kept[1], arguments, frozen)


def _body(function: Jitted, arguments: Arguments, *first: Any) -> tuple[Any, Any, Any]:
    """The function compiled, what unpacks its options, and what it returns unless None."""
    fresh = Fresh()
    options = [
        types.Omitted(fresh.of(one.value)) if isinstance(one, types.Omitted) else one
        for one in arguments.types
    ]
    body = fresh.compiled(function, *first, *options)
    returned = body.nopython_signatures[-1].return_type
    kind = returned.type if isinstance(returned, types.Optional) else returned
    return body, unpacker(options), kind


def _compile_bot(function: Jitted, game: Game, arguments: Arguments) -> Entry:
    view_type = ViewType(numba.from_dtype(game.view_dtype))
    body, unpack, returned = _body(function, arguments, view_type, types.int32[::1], rng_type)
    may_hide, draws = may_hide_failure(body), has_draws(body)

    def call(view: Any, legal: Any, count: Any, rng: Any, words: Any) -> Any:
        if draws:
            seed_others(rng_at(rng))
        # A cfunc would print an exception and swallow it. numba takes no * in a tuple here.
        try:
            given = (view, numba.carray(legal, count), rng_at(rng)) + unpack(words)  # noqa: RUF005
            action = np.int64(body(*given) + 0)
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
    entry = entry_point(call if isinstance(returned, types.Integer) else refuse, signature)
    return Entry(entry, _fields_read(body, game), is_read(body.py_func, place=1), draws)


def _compile_value(function: Jitted, game: Game, arguments: Arguments) -> Entry:
    row_type = numba.from_dtype(game.view_dtype)
    body, unpack, returned = _body(function, arguments, row_type)
    may_hide = may_hide_failure(body)
    if has_draws(body):
        raise InputError(
            "it draws random numbers, which a compiled value function cannot repeat from the "
            "seed; a plain one can"
        )

    def call(view: Any, words: Any) -> Any:
        try:
            given = (numba.carray(view, 1)[0],) + unpack(words)  # noqa: RUF005
            value = np.float64(body(*given) * 1.0)
        except Exception:
            finish()
            return math.nan
        return math.nan if may_hide and finish() else value

    def refuse(view: Any, words: Any) -> Any:
        return math.nan

    is_real = isinstance(returned, types.Integer | types.Float | types.Boolean)
    signature = types.float64(types.CPointer(row_type), WORDS)
    return Entry(entry_point(call if is_real else refuse, signature), _fields_read(body, game))


def _fields_read(body: Any, game: Game) -> tuple[str, ...]:
    return tuple(fields_read(body.py_func, game.view_dtype.names or ()))


BOT = Role(("view", "legal", "rng"), _compile_bot)
VALUE = Role(("view",), _compile_value)


def is_jit_disabled() -> bool:
    return bool(numba.config.DISABLE_JIT)
