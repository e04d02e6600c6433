"""From a class of rules to a type of game that the engine can load."""

from __future__ import annotations

import functools
import importlib.util
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from playout._base import _core
from playout._base.bytecode import reads_last_argument
from playout._base.forms import is_jit_disabled
from playout._base.messages import shown, warn
from playout._base.pickling import PublicName
from playout._model import registry
from playout._model.schema import Schema
from playout.errors import InputError, InputTypeError, RulesError
from playout.rules._declaration import HOOKS, Declaration
from playout.rules._freezing import Freezer
from playout.rules._interpreter import Interpreter
from playout.rules._rules import Rules
from playout.rules._sending import packed, unpacked

if TYPE_CHECKING:
    from playout._base._core import GameInfo

_VERSION_DIGITS = 12  # of a digest in hex, so that any reader of JSON keeps it whole
_RATINGS_VERSIONS = 10**7

_lock = threading.RLock()
_made: dict[tuple[object, ...], OwnType] = {}


class OwnType:
    """A user's game. Equal rules give the very same object, so they are compiled once."""

    model_path = None

    def __init__(
        self, frozen: Any, digests: tuple[str, str], problem: RulesError | None, is_plain: bool
    ) -> None:
        self.declaration = Declaration(frozen)
        self.original: type[Rules] | None = None  # only in the process that has loaded it
        self.digests, self.problem, self._frozen = digests, problem, frozen
        ratings = (
            1 + int(digests[1], 16) % _RATINGS_VERSIONS
            if "rate" in self.declaration.own_hooks
            else 0
        )
        self._definition = self.declaration.define(int(digests[0][:_VERSION_DIGITS], 16), ratings)
        self.schema: Schema = self.declaration.laid_out(frozen, self._definition)
        self.interpreter = Interpreter(self, self.schema, problem)
        self._definition.install(self.interpreter, [], 0)
        self.info: GameInfo = self._definition.info()
        self._is_ready = is_plain or problem is not None
        self.is_compiled = False

    def engine(self, options: Mapping[str, Any]) -> _core.Engine:
        with _lock:
            if not self._is_ready:
                self._definition.load(options)  # a wrong option need not wait for the compiler
                self._compile()
                self._is_ready = True
        return self._definition.load(options)

    @functools.cached_property
    def as_plain(self) -> OwnType:
        """The same rules, never compiled."""
        plain = OwnType(self._frozen, self.digests, self.problem, is_plain=True)
        plain.original = self.original
        return plain

    @functools.cached_property
    def reads_chance(self) -> bool:
        """Whether `setup` or an action does anything with its last argument."""
        names = "setup", *(method.name for method in self.declaration.methods)
        return any(reads_last_argument(getattr(self._frozen, name).__code__) for name in names)

    def _compile(self) -> None:
        if is_jit_disabled():
            return
        if importlib.util.find_spec("numba") is None:
            warn(
                f"{self.info['name']} runs as plain Python; `pip install numba` makes it hundreds"
                " of times as fast"
            )
            return
        from playout._jit.game.machine_code import machine_code

        try:
            entries, writers = machine_code(self.schema, self.digests[1])
        except RulesError as error:
            # It waits for the first move, so that `check` can report it like any other mistake.
            self._definition.install(Interpreter(self, self.schema, self._explained(error)), [], 0)
        else:
            self._definition.install(self.interpreter, entries, writers)
            self.is_compiled = True

    def _explained(self, error: RulesError) -> RulesError:
        """Python explains a slip better than a compiler does, so a few plain games look for it."""
        from playout._model.game import Game

        try:
            Game(self.as_plain).start(seed=0).playouts(20, seed=0)
        except RulesError as found:
            if (found.file, found.line) == (error.file, error.line):
                return found
        return error

    @functools.cached_property
    def _pickled(self) -> bytes:
        return packed(self._frozen, self.problem)

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicName("playout.rules:_restore_type"), (
            self.info["name"],
            self.digests,
            self._pickled,
        )

    def __repr__(self) -> str:
        return f"<the rules of {self.info['name']}>"


def type_of(cls: object) -> OwnType:
    """The game as the class has it now."""
    if not isinstance(cls, type) or not issubclass(cls, Rules) or cls is Rules:
        raise InputTypeError(
            f"a game of your own is a subclass of playout.rules.Rules, unlike {shown(cls)}"
        )
    try:
        declared = Declaration(cls)
        freezer = Freezer(cls)
        played = [
            *HOOKS.keys() - {"rate"},
            *(one.name for one in declared.methods),
            "players",
            "max_moves",
        ]
        digests = freezer.add(played, declared.facts()), freezer.add(["rate"])
        freezer.copy.moves_are_public = declared.moves_are_public
        with _lock:
            key = cls.__name__, digests, freezer.places, declared.remarks()
            if key not in _made:
                _made[key] = OwnType(freezer.copy, digests, freezer.problem, is_plain=False)
    except RulesError:
        raise
    except InputError as error:
        raise type(error)(f"{cls.__name__}: {error}") from None
    _made[key].original = cls
    return _remembered(_made[key])


def restore_type(name: str, digests: tuple[str, str], pickled: bytes) -> OwnType:
    with _lock:
        for key in reversed(_made):
            if key[:2] == (name, digests):
                return _made[key]
        frozen, problem = unpacked(name, pickled)
        _made[name, digests] = OwnType(frozen, digests, problem, is_plain=False)
        return _remembered(_made[name, digests])


def _remembered(own: OwnType) -> OwnType:
    registry.remember(own)
    return own
