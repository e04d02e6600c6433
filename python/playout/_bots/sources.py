"""Finds the Python object that `file.py:name` or `package.module:name` stands for."""

import builtins
import functools
import hashlib
import importlib
import sys
import threading
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playout._base.errors import BotError, InputError, unknown
from playout._base.files import kept_directory, path_of, read_bytes

_PREFIX = "_playout_bot_"


class _Loaded(NamedTuple):
    home: Path
    module: types.ModuleType
    file: Path
    content: bytes | None


_lock = threading.RLock()
_loaded: dict[tuple[Path, str], _Loaded] = {}  # the users' modules that bots have brought in


def is_file(source: str) -> bool:
    return source.lower().endswith(".py") or "/" in source or "\\" in source


def find(target: str, kind: str = "bot") -> Any:
    source, _, name = (part.strip() for part in target.rpartition(":"))
    if not source or not name:
        raise InputError(f"a Python {kind} is file.py:name or module:name, unlike {target!r}")
    with _lock:
        found: Any = _load_file(source) if is_file(source) else _import(source)
    for part in name.split("."):
        if not hasattr(found, part):
            names = [key for key in dir(found) if key[0] != "_" and callable(getattr(found, key))]
            raise unknown(kind, name, names, f" in {source}")
        found = getattr(found, part)
    return found


def _failed(source: str, error: BaseException) -> BotError:
    return BotError(f"{source} failed to load: {type(error).__name__}: {error}", bot=source)


def _import(name: str) -> types.ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"{name!r} is neither a module's name nor the path of a .py file")
    try:
        # As under `python -m`, so that the `playout` command finds the same modules.
        with _loading_from(Path.cwd()):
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
    name = _PREFIX + hashlib.sha256(bytes(path) + b"\0" + code).hexdigest()[:16]
    with _loading_from(path.parent):
        if name in sys.modules:
            return sys.modules[name]
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(path)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _importer(path.parent)}
        try:
            exec(compile(code, path, "exec", dont_inherit=True), vars(module))
        except BaseException as error:
            sys.modules.pop(name, None)
            if isinstance(error, KeyboardInterrupt):
                raise
            raise _failed(source, error) from error
        return module


def _importer(folder: Path) -> Callable[..., Any]:
    """`import` for a bot's file: inside a function, too, it finds this folder's own modules."""

    @functools.cache
    def own(name: str, fromlist: tuple[str, ...]) -> types.ModuleType | None:
        if not _supplies(folder, name):
            return None
        with _lock, _loading_from(folder):
            return builtins.__import__(name, fromlist=fromlist)

    def import_(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        found = None if level else own(name, tuple(fromlist or ()))
        return found or builtins.__import__(name, globals, locals, fromlist, level)

    return import_


def _supplies(folder: Path, module: str) -> bool:
    top = folder / module.partition(".")[0]
    return top.is_dir() or top.with_suffix(".py").is_file()


@contextmanager
def _loading_from(folder: Path) -> Iterator[None]:
    """Lets imports find the modules in `folder`: as they are now, and not another bot's."""
    _forget_modules(folder)
    before, wrote_none = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # cached bytecode misses an edit made within the same second
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        with kept_directory():
            yield
    finally:
        sys.dont_write_bytecode = wrote_none
        if str(folder) in sys.path:
            sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            if file := _own_file(name, folder):
                _loaded[folder, name] = _Loaded(folder, sys.modules[name], file, _content(file))


def _own_file(name: str, folder: Path) -> Path | None:
    """The module's source if the folder supplied it, unlike a library in a .venv there."""
    module = sys.modules[name]
    file = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
    if not isinstance(file, str) or not file.endswith(".py") or name.startswith("playout."):
        return None
    top = folder / name.partition(".")[0]
    is_here = Path(file) == top.with_suffix(".py") or Path(file).is_relative_to(top)
    return Path(file) if is_here or name.startswith(_PREFIX) else None


def _forget_modules(folder: Path) -> None:
    is_edited = any(
        one.home == folder and one.content != _content(one.file) for one in _loaded.values()
    )
    shared = {Path(entry).resolve() for entry in sys.path}
    for (_, name), one in list(_loaded.items()):
        is_shadowed = _supplies(folder, name)
        is_foreign = not name.startswith(_PREFIX) and (is_shadowed or one.home not in shared)
        if is_edited if one.home == folder else is_foreign:
            if sys.modules.get(name) is one.module:
                del sys.modules[name]
            if one.home == folder:
                del _loaded[one.home, name]


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
