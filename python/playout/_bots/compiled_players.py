"""Players with a @playout.compiled function. Under NUMBA_DISABLE_JIT=1 it runs as Python."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from playout._base import _core
from playout._base.calls import fitted
from playout._base.forms import source_of
from playout._bots import generators
from playout._bots.memory import Memory
from playout._bots.players import MoveError, NativePlayer, PerMovePlayer, Player
from playout._bots.value_players import PlainValuePlayer
from playout._jit.arguments import Arguments
from playout._jit.emulation import EmulatedView, Interpreted, Row
from playout._jit.machine_code import (
    BOT,
    FAILED,
    VALUE,
    MachineCode,
    arguments_of,
    is_jit_disabled,
    machine_code,
)
from playout._model.game import Game

if TYPE_CHECKING:
    from playout._base._core import _Opinion


@dataclass(eq=False)
class CompiledPlayer(NativePlayer):
    """Machine code leaves no traceback, so after a failure `as_python` makes the same call."""

    can_fail: ClassVar[bool] = True

    code: MachineCode
    as_python: Player

    @property
    def is_current(self) -> bool:
        return self.code.frozen.is_current

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        rng_before = copy.copy(rng)
        if (action := super().move(view, rng)) != FAILED:
            return action
        raise _explained(self.as_python.move, view, rng_before)

    def advice(self, view: _core.View, rng: _core.Rng) -> list[_Opinion]:
        rng_before = copy.copy(rng)
        if opinions := super().advice(view, rng):
            return opinions
        raise _explained(self.as_python.advice, view, rng_before)


def _explained(again: Callable[..., object], view: _core.View, rng: _core.Rng) -> MoveError:
    try:
        with generators.seeded(rng._seed_for_others()):
            again(view, rng)
    except MoveError as error:
        return error
    return MoveError(
        "failed in compiled code, though not when run as Python; numba gives a variable one "
        "type, so look for an answer that may also be a float or None, for more than 1 GiB of "
        "views in one move, or for a `try` around a recursion that is too deep"
    )


def compiled_player(
    name: str, function: Callable[..., Any], options: Mapping[str, Any], game: Game
) -> Player:
    arguments = arguments_of(name, BOT, function, fitted(name, source_of(function), options))
    run = _as_python(function, arguments)

    def emulated(view: _core.View, legal: list[int], rng: _core.Rng) -> Any:
        shown = EmulatedView(view._offering(sorted(set(legal))))
        return run(shown, shown.legal, rng)

    as_python = PerMovePlayer(name, emulated)
    if is_jit_disabled():
        return as_python
    code = machine_code(name, BOT, function, arguments, game)
    bot = game._engine.compiled_bot(*code.addresses, code.entry.reads, code.entry.reads_legal)
    memory = Memory(draws={"numba"} if code.entry.draws else set())
    return CompiledPlayer(name, bot, None, False, code, as_python, memory=memory)


def compiled_value_player(
    name: str,
    function: Callable[..., Any],
    options: Mapping[str, Any],
    game: Game,
    bot_with: Callable[[_core.Valuation], _core.NativeBot],
) -> Player:
    arguments = arguments_of(name, VALUE, function, options)
    run = _as_python(function, arguments)
    as_python = PlainValuePlayer(
        name, bot_with(_core.outside_value()), lambda view: run(Row(view._array()[0]))
    )
    if is_jit_disabled():
        return as_python
    code = machine_code(name, VALUE, function, arguments, game)
    bot = bot_with(game._engine.compiled_value(*code.addresses, code.entry.reads))
    return CompiledPlayer(name, bot, None, True, code, as_python)


def _as_python(function: Callable[..., Any], arguments: Arguments) -> Callable[..., Any]:
    @functools.cache
    def twins() -> tuple[Any, ...]:
        made = Interpreted()
        return made.of_source(source_of(function)), made.of(tuple(arguments.values.values()))

    def run(*first: Any) -> Any:
        in_python, options = twins()
        return in_python(*first, *options)

    return run
