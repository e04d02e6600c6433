"""Bots and guides that are @playout.compiled. Under NUMBA_DISABLE_JIT=1 they run as Python."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from playout._base import _core
from playout._base.calls import fitted
from playout._base.forms import is_jit_disabled, source_of
from playout._bots.memory import Memory
from playout._bots.players import CompiledPlayer, PerMovePlayer, Player
from playout._jit.arguments import Arguments
from playout._jit.emulation import EmulatedView, Interpreted, Row
from playout._jit.entry import Role
from playout._jit.machine_code import arguments_of, machine_code
from playout._model.game import Game


def compiled_player(
    name: str, function: Callable[..., Any], options: Mapping[str, Any], game: Game
) -> Player:
    arguments = arguments_of(name, Role.BOT, function, fitted(name, source_of(function), options))
    run = _as_python(function, arguments)

    def emulated(view: _core.View, legal: list[int], rng: _core.Rng) -> Any:
        shown = EmulatedView(view._offering(sorted(set(legal))))
        return run(shown, shown.legal, rng)

    as_python = PerMovePlayer(name, emulated)
    if is_jit_disabled():
        return as_python
    code = machine_code(name, Role.BOT, function, arguments, game)
    entry = code.entry
    bot = _core.compiled_bot(game._engine, *code.addresses, entry.reads, entry.reads_legal)
    memory = Memory(draws={"numba"} if entry.draws else set())
    return CompiledPlayer(name, bot, None, False, as_python, code.is_current, memory=memory)


def compiled_guide(
    name: str, seam: str, function: Callable[..., Any], options: Mapping[str, Any], game: Game
) -> tuple[_core.Guide | None, Callable[..., Any], Callable[[], bool]]:
    """Its machine code, the same as a plain function, and whether the first is up to date."""
    role, guide = (
        (Role.VALUE, _core.compiled_value)
        if seam == "value"
        else (Role.PRIOR, _core.compiled_prior)
    )
    arguments = arguments_of(name, role, function, options)
    run = _as_python(function, arguments)

    def emulated(view: _core.View, *legal: list[int]) -> Any:
        return run(Row(view._array()[0]), *(np.array(one, np.int32) for one in legal))

    if is_jit_disabled():
        return None, emulated, lambda: True
    code = machine_code(name, role, function, arguments, game)
    return guide(game._engine, *code.addresses, code.entry.reads), emulated, code.is_current


def _as_python(function: Callable[..., Any], arguments: Arguments) -> Callable[..., Any]:
    @functools.cache
    def twins() -> tuple[Any, ...]:
        made = Interpreted()
        return made.of_source(source_of(function)), made.of(tuple(arguments.values.values()))

    def run(*first: Any) -> Any:
        in_python, options = twins()
        return in_python(*first, *options)

    return run
