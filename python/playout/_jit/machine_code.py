"""Compiles a bot or a value function into a C function that the engine calls without the GIL."""

# mypy: allow-untyped-decorators

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import typeof_impl

from playout._base.calls import check_call
from playout._base.forms import Compiled, source_of
from playout._jit.arguments import WORDS, Arguments, unpacker
from playout._jit.frozen import Frozen
from playout._jit.reads import fields_read, is_read
from playout._jit.reasons import reason_for
from playout._jit.rng import rng_at, rng_type
from playout._jit.rules import ViewType
from playout._model.game import Game
from playout.errors import BotError, InputError

FAILED = -1
_KEPT = 256


@dataclass(frozen=True)
class Entry:
    function: Any  # a numba cfunc, which owns the code
    reads: tuple[str, ...]  # the fields of its view
    reads_legal: bool = False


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
    frozen: Frozen

    @property
    def addresses(self) -> tuple[int, int]:
        return self.entry.function.address, self.arguments.words.ctypes.data


_compiled: dict[Hashable, tuple[Frozen, Any]] = {}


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
    use, frozen = (role, game.name, arguments.varying), Frozen(function, arguments.constants)
    entry = _kept(use, frozen, lambda: role.compile(function, game, arguments))
    return MachineCode(entry, arguments, frozen)


def _kept(use: Hashable, frozen: Frozen, make: Callable[[], Any]) -> Any:
    key = use, frozen.key
    kept = _compiled.pop(key, None)
    if kept is None or not kept[0].is_intact:
        kept = frozen, make()
    _compiled[key] = kept
    for oldest in list(_compiled)[:-_KEPT]:
        _compiled.pop(oldest, None)
    return kept[1]


def _jit(function: Any, *signature: Any) -> Any:
    """The function under its own @njit options."""
    own = getattr(function, "targetoptions", {})
    # The engine has its own threads, and numba's would abort the process if two called at once.
    kept = {k: v for k, v in own.items() if v is not None and k not in ("nopython", "parallel")}
    options = {"boundscheck": True, "locals": getattr(function, "locals", {})} | kept
    return numba.njit(*signature, **options)(source_of(function))


def _body(function: Any, *parameters: Any) -> tuple[Any, Any]:
    """The function compiled, and the type that it returns unless it is None."""
    body = _jit(function, parameters)
    returned = body.nopython_signatures[0].return_type
    return body, returned.type if isinstance(returned, types.Optional) else returned


@typeof_impl.register(Compiled)
def _as_helper(helper: Compiled, context: Any) -> Any:
    """Lets one compiled function call another, as a bot may call a value function."""
    frozen = Frozen(helper.function, source_of(helper).__defaults__ or ())
    return types.Dispatcher(_kept("helper", frozen, lambda: _jit(helper.function)))


def _compile_bot(function: Any, game: Game, arguments: Arguments) -> Entry:
    view_type = ViewType(numba.from_dtype(game.view_dtype))
    body, returned = _body(function, view_type, types.int32[::1], rng_type, *arguments.types)
    unpack = unpacker(arguments.types)

    def call(view: Any, legal: Any, count: Any, rng: Any, words: Any) -> Any:
        # A cfunc would print an exception and swallow it. numba takes no * in a tuple here.
        try:
            given = (view, numba.carray(legal, count), rng_at(rng)) + unpack(words)  # noqa: RUF005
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
    entry = numba.cfunc(signature)(call if isinstance(returned, types.Integer) else refuse)
    return Entry(entry, _fields_read(function, game), is_read(source_of(function), place=1))


def _compile_value(function: Any, game: Game, arguments: Arguments) -> Entry:
    row_type = numba.from_dtype(game.view_dtype)
    body, returned = _body(function, row_type, *arguments.types)
    unpack = unpacker(arguments.types)

    def call(view: Any, words: Any) -> Any:
        try:
            given = (numba.carray(view, 1)[0],) + unpack(words)  # noqa: RUF005
            return np.float64(body(*given) * 1.0)
        except Exception:
            return math.nan

    def refuse(view: Any, words: Any) -> Any:
        return math.nan

    is_real = isinstance(returned, types.Integer | types.Float | types.Boolean)
    entry = numba.cfunc(types.float64(types.CPointer(row_type), WORDS))(call if is_real else refuse)
    return Entry(entry, _fields_read(function, game))


def _fields_read(function: Any, game: Game) -> tuple[str, ...]:
    return tuple(fields_read(source_of(function), game.view_dtype.names or ()))


BOT = Role(("view", "legal", "rng"), _compile_bot)
VALUE = Role(("view",), _compile_value)


def is_jit_disabled() -> bool:
    return bool(numba.config.DISABLE_JIT)
