"""The games that this process knows: the built-in ones, and those of its user's that it has loaded.

Nothing here imports a user's code, so a name from a stored file is safe to look up.
"""

from __future__ import annotations

import functools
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
_own: dict[str, dict[int, GameType]] = {}  # by name and version of the rules, the latest last


def remember(own: GameType) -> None:
    name, version = own.info["name"], own.info["version"]
    if name in _BUILT_IN:
        raise InputError(f"a built-in game is called {name} already; give the class another name")
    versions = _own.setdefault(name, {})
    versions.pop(version, None)
    versions[version] = own


def is_built_in(kind: GameType) -> bool:
    return isinstance(kind, _BuiltIn)


def built_in_games() -> list[str]:
    return sorted(_BUILT_IN)


@functools.cache
def offered_games() -> dict[str, str]:
    """Those of installed packages: `module:Class`, by folded name."""
    import importlib.metadata  # which takes longer than most runs

    found = importlib.metadata.entry_points(group="playout.games")
    return {specs.folded(one.name): f"{one.module}:{one.attr}" for one in found}


def games() -> list[str]:
    """The names of the built-in games, and of those that installed packages offer."""
    return sorted({*_BUILT_IN, *offered_games()})


def known_type(name: object, version: object = None) -> GameType | None:
    """Of a user's game, the rules of this version if they have been loaded, or else the latest."""
    if not isinstance(name, str):
        return None
    if versions := _own.get(name):
        return versions.get(version) if version in list(versions) else [*versions.values()][-1]  # type: ignore[call-overload, no-any-return]
    return _BuiltIn(folded) if (folded := specs.folded(name)) in _BUILT_IN else None


def game_type(name: object) -> GameType:
    if found := known_type(name):
        return found
    if isinstance(name, str) and specs.folded(head := name.split(":")[0]) in _BUILT_IN:
        raise InputError(f"options are written {head}:key=value,key=value, unlike {shown(name)}")
    raise InputError(f"{unknown('game', name, games())}, or give one of your own as file.py:Class")
