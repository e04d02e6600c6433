"""The machine code of a bot or a guide: from memory, from the disk or from the compiler."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from playout._base import _core
from playout._base.calls import check_call
from playout._base.forms import source_of
from playout._jit import keeping
from playout._jit.arguments import Arguments
from playout._jit.entry import Entry, Role
from playout._jit.frozen import Frozen
from playout._jit.helpers import jitted
from playout._jit.reasons import reason_for
from playout._model.game import Game
from playout._model.trained import Model
from playout.errors import BotError, InputError

_KEPT = 256


@dataclass(frozen=True)
class MachineCode:
    """The engine holds only addresses, so this must be kept for as long as it may call them."""

    entry: Entry
    arguments: Arguments
    frozen: Frozen
    callees: _core.Callees | None

    def is_current(self) -> bool:
        return self.frozen.is_current

    @property
    def addresses(self) -> tuple[int, int]:
        return self.entry.function.address, self.arguments.words.ctypes.data


_compiled: dict[Hashable, tuple[Frozen, Entry]] = {}


def arguments_of(name: str, role: Role, function: Any, options: Mapping[str, Any]) -> Arguments:
    check_call(name, source_of(function), list(role.value), options)
    try:
        return Arguments(source_of(function), len(role.value), options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:
        raise BotError(f"bot {name!r} cannot be compiled: {error}", bot=name) from error


def machine_code(
    name: str, role: Role, function: Any, arguments: Arguments, game: Game
) -> MachineCode:
    try:
        return _kept_or_new(role, function, arguments, game)
    except Exception as error:
        message = f"bot {name!r} cannot be compiled: {reason_for(error, game)}"
        raise BotError(message, bot=name) from error


def _kept_or_new(role: Role, function: Any, arguments: Arguments, game: Game) -> MachineCode:
    varying = _Request(role, function, arguments, game)
    if found := varying.kept():
        return found
    # A default may be needed as a constant, to index a tuple.
    constants = Arguments(source_of(function), len(role.value), arguments.options, False)
    if constants.kinds == arguments.kinds:
        return varying.compiled()
    fixed = _Request(role, function, constants, game)
    if found := fixed.kept():
        return found
    import numba

    try:
        return varying.compiled()
    except numba.TypingError:
        return fixed.compiled()


class _Request:
    def __init__(self, role: Role, function: Any, arguments: Arguments, game: Game) -> None:
        self._role, self._arguments, self._game = role, arguments, game
        self._function = jitted(function)
        self._frozen = Frozen(self._function, arguments.constants)
        kinds = tuple(kind and tuple(kind) for kind in arguments.kinds)
        self._key = role.name, game.view_dtype, kinds, self._frozen.key

    def kept(self) -> MachineCode | None:
        known = _compiled.pop(self._key, None)
        if known and known[0].is_intact:
            return self._ready(*known)
        entry = keeping.read(self._key, self._frozen)
        return entry and self._ready(self._frozen, entry)

    def compiled(self) -> MachineCode:
        from playout._jit.compiling import compiled_as

        entry = compiled_as(self._role, self._function, self._game, self._arguments)
        if entry.callees:  # the specs of other functions may not be for this game
            own = {
                number: one
                for number, one in entry.callees.items()
                if not isinstance(one, str) or one in self._frozen.texts
            }
            entry = entry._replace(callees=own)
        return self._ready(self._frozen, keeping.written(self._key, self._frozen, entry))

    def _ready(self, compiled_from: Frozen, entry: Entry) -> MachineCode:
        _compiled[self._key] = compiled_from, entry
        for oldest in list(_compiled)[:-_KEPT]:
            _compiled.pop(oldest, None)
        callees = None if entry.callees is None else _bound(entry.callees, self._game)
        if callees is not None:
            self._arguments.words[-1] = callees.address
        return MachineCode(entry, self._arguments, self._frozen, callees)


def _bound(callees: dict[int, Any], game: Game) -> _core.Callees:
    models = {number: one for number, one in callees.items() if isinstance(one, Model)}
    for model in models.values():
        model._check_fit(game)
    bots = {
        number: game._built_in_bot(one) for number, one in callees.items() if number not in models
    }
    return _core.callees(game._engine, {key: one._network for key, one in models.items()}, bots)
