"""Compiles a bot or a value function into a C function that the engine calls without the GIL."""

import math
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import types

from playout._base.errors import BotError, InputError
from playout._bots.jit.arguments import WORDS, Arguments, unpacker
from playout._bots.jit.frozen import Frozen
from playout._bots.jit.reads import fields_read
from playout._bots.jit.rng import rng_at, rng_type
from playout._bots.jit.rules import ViewType
from playout._model.game import Game

FAILED = -1
_KEPT = 256


@dataclass(frozen=True)
class Entry:
    function: Any  # a numba cfunc, which owns the code
    reads: tuple[str, ...] = ()  # the fields of a value function's view


@dataclass(frozen=True)
class Role:
    """What a function is compiled as."""

    parameters: tuple[str, ...]
    compile: Callable[[Any, Game, Arguments], Entry]


@dataclass(frozen=True)
class MachineCode:
    """The engine holds only addresses, so this must be kept for as long as it may call them."""

    entry: Entry
    arguments: Arguments

    @property
    def addresses(self) -> tuple[int, int]:
        return self.entry.function.address, self.arguments.words.ctypes.data


_compiled: dict[Hashable, tuple[Frozen, Entry]] = {}


def arguments_of(name: str, role: Role, function: Any, options: Mapping[str, Any]) -> Arguments:
    try:
        return Arguments(source_of(function), len(role.parameters), options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:
        raise BotError(f"bot {name!r} cannot be compiled: {error}", bot=name) from error


def machine_code(
    name: str, role: Role, function: Any, options: Mapping[str, Any], game: Game
) -> MachineCode:
    arguments = arguments_of(name, role, function, options)
    try:
        try:
            return _kept_or_new(role, function, game, arguments)
        except numba.TypingError:  # a default may be needed as a constant, to index a tuple
            fixed = Arguments(source_of(function), len(role.parameters), options, False)
            if fixed.varying == arguments.varying:
                raise
            return _kept_or_new(role, function, game, fixed)
    except Exception as error:
        message = f"bot {name!r} cannot be compiled: {_reason(error, role, game)}"
        raise BotError(message, bot=name) from error


def source_of(function: Any) -> Any:
    return getattr(function, "py_func", function)  # it may be under @njit already


def _kept_or_new(role: Role, function: Any, game: Game, arguments: Arguments) -> MachineCode:
    frozen = Frozen(function, arguments.constants)
    key = role, game.name, arguments.varying, frozen.key
    kept = _compiled.pop(key, None)
    if kept is None or not kept[0].is_intact:
        kept = frozen, role.compile(function, game, arguments)
    _compiled[key] = kept
    for oldest in list(_compiled)[:-_KEPT]:
        _compiled.pop(oldest, None)
    return MachineCode(kept[1], arguments)


def _reason(error: Exception, role: Role, game: Game) -> str:
    if isinstance(error, KeyError):  # all that numba says of a record's missing attribute
        fields = ", ".join(game.view_dtype.names or ())
        methods = "after, sample and legal, which rows lack" if role is BOT else "no methods"
        return f"a compiled view has no {error}; it has {methods}, and the fields {fields}"
    if call := re.search(r">>> _?(.+)", str(error)):
        reason = f"numba has no {call[1]}"
    else:
        lines = str(error).splitlines()
        reason = next((line for line in lines if line and "pipeline" not in line), "")
        reason = reason or f"numba raised {type(error).__name__}, and says no more"
    reason = re.sub(r"Record\(.*?;\d+;\w+\)", "view", reason)
    place = getattr(error, "loc", None)
    if place is None or not place.line or place.filename == __file__:
        return reason
    return f"{reason} (line {place.line})"


def _body(function: Any, *parameters: Any) -> tuple[Any, Any]:
    """The function under its own @njit options, and the type that it returns unless it is None."""
    own = getattr(function, "targetoptions", {})
    # The engine has its own threads, and numba's would abort the process if two called at once.
    kept = {k: v for k, v in own.items() if v is not None and k not in ("nopython", "parallel")}
    options = {"boundscheck": True, "locals": getattr(function, "locals", {})} | kept
    body = numba.njit(parameters, **options)(source_of(function))
    returned = body.nopython_signatures[0].return_type
    return body, returned.type if isinstance(returned, types.Optional) else returned


def _compile_bot(function: Any, game: Game, arguments: Arguments) -> Entry:
    view_type = ViewType(numba.from_dtype(game.view_dtype))
    body, returned = _body(function, view_type, types.int32[::1], rng_type, *arguments.types)
    unpack = unpacker(arguments.types)

    def call(view: Any, legal: Any, count: Any, rng: Any, words: Any) -> Any:
        given = (view, numba.carray(legal, count), rng_at(rng), *unpack(words))
        # A cfunc would print an exception and swallow it.
        try:
            action = np.int64(body(*given) + 0)
        except Exception:
            return FAILED
        return action if 0 <= action < 2**31 else FAILED

    def refuse(view: Any, legal: Any, count: Any, rng: Any, words: Any) -> Any:
        return FAILED

    pointer = types.CPointer
    signature = types.int32(
        view_type, pointer(types.int32), types.int32, pointer(types.uint64), WORDS
    )
    return Entry(numba.cfunc(signature)(call if isinstance(returned, types.Integer) else refuse))


def _compile_value(function: Any, game: Game, arguments: Arguments) -> Entry:
    row_type = numba.from_dtype(game.view_dtype)
    body, returned = _body(function, row_type, *arguments.types)
    unpack = unpacker(arguments.types)

    def call(view: Any, words: Any) -> Any:
        given = (numba.carray(view, 1)[0], *unpack(words))
        try:
            return np.float64(body(*given) * 1.0)
        except Exception:
            return math.nan

    def refuse(view: Any, words: Any) -> Any:
        return math.nan

    is_real = isinstance(returned, types.Integer | types.Float | types.Boolean)
    entry = numba.cfunc(types.float64(types.CPointer(row_type), WORDS))(call if is_real else refuse)
    return Entry(entry, tuple(fields_read(source_of(function), game.view_dtype.names or ())))


BOT = Role(("view", "legal", "rng"), _compile_bot)
VALUE = Role(("view",), _compile_value)
