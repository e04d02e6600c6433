"""The games that can be loaded by name: the built-in ones, and any that are registered later."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from playout._base import _core, specs
from playout._base.messages import PACKAGE_FOLDER, shown, unknown
from playout.errors import InputError

if TYPE_CHECKING:
    from playout._base._core import GameInfo


class GameType(Protocol):
    """A game before its options are chosen. It is hashed, and pickled for workers."""

    @property
    def info(self) -> GameInfo: ...

    @property
    def model_path(self) -> Path | None:
        """Of the model that comes with it, if one does."""

    def engine(self, options: Mapping[str, Any]) -> _core.Engine:
        """Checks the options."""


@dataclass(frozen=True)
class _BuiltIn:
    name: str

    @property
    def info(self) -> GameInfo:
        return _BUILT_IN[self.name]

    @property
    def model_path(self) -> Path | None:
        path = PACKAGE_FOLDER / "_games" / self.name / "learned.model"
        return path if path.is_file() else None

    def engine(self, options: Mapping[str, Any]) -> _core.Engine:
        return _core.load(self.name, options)


_BUILT_IN = {info["name"]: info for info in _core.catalogue()}
_types: dict[str, GameType] = {name: _BuiltIn(name) for name in _BUILT_IN}


def register(new: GameType) -> None:
    name = new.info["name"]
    if _types.setdefault(name, new) != new:
        raise InputError(f"another game is called {shown(name)} already")


def games() -> list[str]:
    """The names of the games."""
    return sorted(_types)


def game_type(name: object) -> GameType:
    if isinstance(name, str) and (found := _types.get(name) or _types.get(specs.folded(name))):
        return found
    if isinstance(name, str) and specs.folded(head := name.split(":")[0]) in _types:
        raise InputError(f"options are written {head}:key=value,key=value, unlike {shown(name)}")
    raise unknown("game", name, games())
