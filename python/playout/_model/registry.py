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
        latest = next(reversed(versions.values()))
        return versions.get(version, latest) if isinstance(version, int) else latest
    return _BuiltIn(folded) if (folded := specs.folded(name)) in _BUILT_IN else None


def stored_type(
    name: object, version: object, what: str, given: GameType | None = None
) -> GameType:
    """The rules that something stored is of: those that the user has given, or has loaded."""
    kind = given or known_type(name, version)
    # A user's class may be called Gops.
    is_namesake = kind and is_built_in(kind) and name != kind.info["name"]
    if kind is None or (is_namesake and not given and version != kind.info["version"]):
        raise InputError(
            f"{what} is of the game {shown(name)}, which is neither built in nor loaded; "
            "give the game, as in game='file.py:Class' or --game file.py:Class"
        )
    if specs.folded(str(name)) != specs.folded(kind.info["name"]):
        raise InputError(f"{what} is of the game {shown(name)}, not {kind.info['name']}")
    check_rules_version(kind, version, what)
    return kind


def check_rules_version(kind: GameType, found: object, what: str) -> None:
    name, version = kind.info["name"], kind.info["version"]
    if found == version:
        return
    if is_built_in(kind):
        raise InputError(
            f"{what} is for version {shown(found)} of the rules of {name}, "
            f"but this playout plays version {version}"
        )
    raise InputError(f"{rules_have_changed(name, what)}; it needs them as they were")


def rules_have_changed(name: str, what: object) -> str:
    return f"the rules of {name} have changed since {what} was made"


def game_type(name: object) -> GameType:
    if found := known_type(name):
        return found
    if isinstance(name, str) and specs.folded(head := name.split(":")[0]) in _BUILT_IN:
        raise InputError(f"options are written {head}:key=value,key=value, unlike {shown(name)}")
    raise InputError(f"{unknown('game', name, games())}, or give one of your own as file.py:Class")
