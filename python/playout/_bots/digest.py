"""The digest by which a folder knows a bot: its code, its constants and its options.

It leaves out whatever may differ in an unchanged bot: the state of objects, and all that belongs
to a library. A change there shows in the bot's play, which is checked as well.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import itertools
import types
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from playout._base.bytecode import enclosed_by, global_names, names_in
from playout._base.paths import path_of
from playout._bots.built_in import info_of, models_of, version_of
from playout._bots.hashing import Revise, hash_of
from playout._bots.libraries import is_from_library, is_users
from playout._bots.programs.command import Command, Program
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot
from playout._bots.snapshot import Snapshot
from playout._model.game import Game
from playout._model.trained import Model
from playout.errors import InputError

MAX_OUTPUTS = 3  # of the files that a command names, those that it may have written
_SCALARS = (str, bytes, int, float, complex, PurePath, np.generic, types.NoneType)


def digest_of(
    ref: BotRef, game: Game, revise: Revise | None = None, without: Collection[Path] = ()
) -> str:
    parts = ingredients_of(ref, game, without)
    return hash_of(parts if ref.is_built_in else [_data(parts), _code(parts)], revise)


def digests_before_output(ref: BotRef, game: Game) -> Iterator[str]:
    """A file that a program's command names may be one that it has written since."""
    files = [path for command in _commands_in(ref.bot) for path in command.data_files]
    for count in range(1, min(len(files), MAX_OUTPUTS) + 1):
        for outputs in itertools.islice(itertools.combinations(files, count), 32):
            yield digest_of(ref, game, without=outputs)


def ingredients_of(ref: BotRef, game: Game, without: Collection[Path] = ()) -> list[object]:
    given = ref.bot
    assert isinstance(given, Bot)
    options = given._options
    files = list(_file_digests(path for path in option_files(ref) if path not in without))
    files += [model._digest for model in _models_in(given, game)]
    if ref.is_built_in:
        return [given._player(game).name, ref.version, files]
    codes = given._codes
    sources = [ref.snapshots[key].digest if key in ref.snapshots else codes[key] for key in codes]
    if given._is_native:
        info = info_of(str(given._target), game)
        options = options | dict.fromkeys(codes, (info["name"], version_of(info, options)))
    return [sources[0] if len(sources) == 1 else sources, dict(sorted(options.items())), files]


def _models_in(given: Bot, game: Game) -> Iterator[Model]:
    if given._is_native:
        yield from models_of(str(given._target), given._options, game).values()
        if rollout := given._rollout:
            yield from _models_in(rollout, game)


def option_files(ref: BotRef) -> Iterator[Path]:
    assert isinstance(ref.bot, Bot)
    for option in ref.bot._options.values():
        with contextlib.suppress(InputError, OSError):
            if (path := path_of(option)).is_file():
                yield path
    for command in _commands_in(ref.bot):
        code_files = command.code_files
        yield from code_files + command.data_files
        for script in (path for path in code_files if path.suffix == ".py"):
            imports = Snapshot.of(f"{script}:")
            yield from (imports.folder / name for name in sorted(imports.files)) if imports else ()


def _commands_in(given: Bot | bytes) -> Iterator[Command]:
    assert isinstance(given, Bot)
    if isinstance(given._target, Program):
        yield given._target(**given._options)
    elif given._is_native and (rollout := given._rollout):
        yield from _commands_in(rollout)


def _file_digests(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with contextlib.suppress(OSError), path.open("rb") as file:
            yield hashlib.file_digest(file, "sha256").hexdigest()


def _data(value: Any) -> object:
    """Numbers and texts, also in containers; None stands for anything else."""
    if isinstance(value, list | tuple):
        return [_data(item) for item in value]
    if isinstance(value, dict):
        return _data(list(value.items()))
    if isinstance(value, np.ndarray):
        return None if value.dtype.hasobject else value
    return repr(value) if isinstance(value, _SCALARS) else None


def _code(root: object) -> list[object]:
    """The user's code that can be reached from `root`, and the constants that it names."""
    code: list[object] = []
    named: list[tuple[str, object]] = []
    assigned: set[str] = set()
    seen: dict[int, object] = {}
    pending = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, _SCALARS) or id(value) in seen:
            continue
        seen[id(value)] = value
        scope: Mapping[str, object] = {}
        if isinstance(value, types.FunctionType) and not is_from_library(value):
            code += [value.__code__, _constant(value.__defaults__)]
            assigned.update(names_in(value.__code__, "STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"))
            scope = _scope(value)
        elif isinstance(value, type) and not is_from_library(value):
            scope = {name: one for name, one in vars(value).items() if _is_own(name, one)}
        elif isinstance(value, types.ModuleType) and is_users(value):
            code.append(value.__name__ != "__main__" and Snapshot.of(f"{value.__file__}:"))
        named += scope.items()
        pending += [one for one in scope.values() if not isinstance(one, list | dict)]
        pending += _leads(value)
    return [code, [(name, _constant(one)) for name, one in named if name not in assigned]]


def _constant(value: object) -> object:
    if isinstance(value, tuple):
        return [_constant(item) for item in value]
    return _data(value) if isinstance(value, _SCALARS) else None


def _is_own(name: str, attribute: object) -> bool:
    """Unlike what Python adds to a class, which differs from version to version."""
    return not name.startswith("__") or (callable(attribute) and "annotate" not in name)


def _scope(function: types.FunctionType) -> dict[str, object]:
    known = function.__globals__
    read = [name for name in global_names(function.__code__) if not name.startswith("__")]
    used = {name: known[name] for name in read if name in known}
    return used | enclosed_by(function) | (function.__kwdefaults__ or {})


def _leads(value: Any) -> list[object]:
    """Where a container, a wrapper or an instance may hold more of the user's code."""
    if isinstance(value, list | tuple | dict):
        return list(value.values() if isinstance(value, dict) else value)
    if isinstance(value, types.FunctionType):
        return [one for one in enclosed_by(value).values() if callable(one)]
    if isinstance(value, type):
        return list(value.__bases__)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, types.MethodType | classmethod):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, Bot):
        return list(value._codes.values())
    held = getattr(value, "__dict__", {}) if callable(value) else {}
    return [type(value), held.get("__wrapped__"), held.get("function")]
