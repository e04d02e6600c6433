"""Finds the Python object that `file.py:name` or `package.module:name` stands for."""

import hashlib
import importlib
import sys
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._errors import BotError, InputError, unknown
from ._files import path_of, read_bytes

_lock = threading.RLock()
_neighbours: dict[str, Path] = {}  # modules that a bot's file imported from its own folder


def is_file(source: str) -> bool:
    return source.lower().endswith(".py") or "/" in source or "\\" in source


def find(target: str) -> Any:
    source, _, name = (part.strip() for part in target.rpartition(":"))
    if not source or not name:
        raise InputError(f"a Python bot is file.py:name or module:name, unlike {target!r}")
    with _lock:
        found: Any = _load_file(source) if is_file(source) else _import(source)
    for part in name.split("."):
        if not hasattr(found, part):
            names = [key for key in dir(found) if key[0] != "_" and callable(getattr(found, key))]
            raise unknown("bot", name, names, f" in {source}")
        found = getattr(found, part)
    return found


def _failed(source: str, error: BaseException) -> BotError:
    return BotError(f"{source} failed to load: {type(error).__name__}: {error}", bot=source)


def _import(name: str) -> types.ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"{name!r} is neither a module's name nor the path of a .py file")
    try:
        # As under `python -m`, so that the `playout` command finds the same modules.
        with _on_path(Path.cwd()):
            return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise InputError(
                f"there is no module {name!r}; a file is written file.py:name, "
                "and a built-in bot's options bot:key=value"
            ) from None
        raise _failed(name, error) from error


def _load_file(source: str) -> types.ModuleType:
    code = read_bytes(source)
    path = path_of(source).resolve()
    # Named by place and content: two files called bot.py stay apart, and an edit takes effect.
    name = "_playout_bot_" + hashlib.sha256(bytes(path) + b"\0" + code).hexdigest()[:16]
    if name not in sys.modules:
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(path)
        try:
            with _own_neighbours(path.parent), _on_path(path.parent):
                exec(compile(code, path, "exec", dont_inherit=True), vars(module))
        except BaseException as error:
            del sys.modules[name]
            if isinstance(error, KeyboardInterrupt):
                raise
            raise _failed(source, error) from error
    return sys.modules[name]


@contextmanager
def _on_path(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        if str(folder) in sys.path:
            sys.path.remove(str(folder))


@contextmanager
def _own_neighbours(folder: Path) -> Iterator[None]:
    """Keeps one user's `helpers.py` from being handed to another user's bot."""

    def lies_here(module: str) -> bool:
        top = module.partition(".")[0]
        return (folder / f"{top}.py").is_file() or (folder / top).is_dir()

    for name, home in list(_neighbours.items()):
        if home != folder and lies_here(name):
            del _neighbours[name]
            sys.modules.pop(name, None)
    before = set(sys.modules)
    try:
        yield
    finally:
        _neighbours.update({name: folder for name in set(sys.modules) - before if lies_here(name)})
