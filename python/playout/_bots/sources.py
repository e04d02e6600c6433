"""Finds the Python object that `file.py:name` or `package.module:name` stands for."""

import builtins
import functools
import hashlib
import importlib.util
import sys
import threading
import traceback
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from typing import Any, NamedTuple

from playout._base.bytecode import is_trusted
from playout._base.messages import described, unknown
from playout._base.paths import import_folders, kept_directory, path_of
from playout._base.reading import read_bytes
from playout._bots import data_files, generators
from playout._bots.libraries import is_installed, is_users
from playout._bots.packages import package_of
from playout._bots.pinned import PINNED, compiled
from playout.errors import BotError, InputError

SPEC_FORMS = ("file.py:name", "module:name", "program:command=...")


class _Loaded(NamedTuple):
    home: Path
    module: types.ModuleType
    file: Path
    content: bytes | None


class _File(NamedTuple):
    module: types.ModuleType
    content: bytes
    is_listed: bool  # in sys.modules, where pickle and numba look for it
    homes: set[Path]  # its folder, and the one that holds its package


_lock = threading.RLock()
_files: dict[Path, _File] = {}  # those that specs have named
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


def file_modules() -> list[types.ModuleType]:
    return [file.module for file in _files.values()]


def last_place_of(error: BaseException) -> str | None:
    """The file and the line of the user's at which it was raised."""
    steps = traceback.walk_tb(error.__traceback__)
    own = [
        (frame, line) for frame, line in steps if not is_trusted(frame.f_globals.get("__name__"))
    ]
    return f"{Path(own[-1][0].f_code.co_filename).name}:{own[-1][1]}" if own else None


def _failed(source: str, error: BaseException) -> BotError:
    return BotError(f"{source} failed to load: {described(error)}", bot=source)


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
    path = path_of(source).resolve()
    code = PINNED[path] if path in PINNED else read_bytes(source)
    _note_late_imports()
    for home in _homes_of(path):
        _forget_modules(home)
    if path not in _files:
        _files[path] = _run_file(source, path, code)
    file = _files[path]
    if file.is_listed:
        sys.modules[file.module.__name__] = file.module
    return file.module


def _homes_of(path: Path) -> set[Path]:
    return {path.parent, package_of(path.parent).root}


def _run_file(source: str, path: Path, code: bytes) -> _File:
    """As `import` would. A module of that name that the user has, or could import, stays theirs."""
    spec = PathFinder.find_spec(path.stem)
    rival = Path(spec.origin).resolve() if spec and spec.origin else path
    name = private_name(bytes(path)) if _is_librarys(path, rival) else path.stem
    theirs = sys.modules.get(name)
    spec = ModuleSpec(name, SourceFileLoader(name, str(path)), origin=str(path))
    spec.has_location = True
    module = importlib.util.module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _importer(path)}
    with _loading_from(path.parent):
        sys.modules[name] = module
        try:
            exec(compiled(path, code), vars(module))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise _failed(source, error) from error
        finally:
            sys.modules.pop(name, None)
            if theirs:
                sys.modules[name] = theirs
    is_free = name != path.stem or (theirs is None and rival == path)
    return _File(module, code, is_listed=is_free or path in PINNED, homes=_homes_of(path))


def _is_librarys(path: Path, rival: Path) -> bool:
    """Whether no module of the user's can have this file's name."""
    name = path.stem
    is_reserved = name in sys.stdlib_module_names or name.startswith("__") or "." in name
    is_in_use = name in sys.modules and not is_users(sys.modules[name])
    return is_reserved or is_in_use or (rival != path and is_installed(rival))


def private_name(key: bytes) -> str:
    return "_playout_bot_" + hashlib.sha256(key).hexdigest()[:16]


def _importer(file: Path) -> Callable[..., Any]:
    """`import` for a bot's file: inside a function, too, it finds its folder and its package."""
    folder, package = file.parent, package_of(file.parent)

    @functools.cache
    def own(name: str, fromlist: tuple[str, ...], level: int) -> types.ModuleType | None:
        if level > len(package.parts):
            raise ImportError(
                f"a relative import needs a package, so {file.parents[len(package.parts)]} must "
                "have an __init__.py, and a name that Python can import"
            )
        if level:
            name = importlib.util.resolve_name("." * level + name, ".".join(package.parts))
        if not level and _supplies(folder, name):
            home = folder
        elif name.partition(".")[0] in package.parts[:1]:
            home = package.root
        else:
            return None
        with _lock, _loading_from(home):
            return builtins.__import__(name, fromlist=fromlist)

    def import_(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        found = own(name, tuple(fromlist or ()), level)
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
        # It is seeded, so that it is the same in every process.
        with kept_directory(), generators.seeded(0), data_files.noting_data(folder):
            yield
    finally:
        sys.dont_write_bytecode = wrote_none
        if str(folder) in sys.path:
            sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            if file := _own_file(name, folder):
                _loaded[folder, name] = _Loaded(folder, sys.modules[name], file, content_of(file))


def _own_file(name: str, folder: Path) -> Path | None:
    """The module's source if the folder supplied it, unlike a library in a .venv there."""
    module = sys.modules[name]
    file = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
    if not isinstance(file, str) or not file.endswith(".py") or name.startswith("playout."):
        return None
    top = folder / name.partition(".")[0]
    is_here = Path(file) == top.with_suffix(".py") or Path(file).is_relative_to(top)
    return Path(file) if is_here else None


def _note_late_imports() -> None:
    """A package may import more of itself in play. What those files held then is not known."""
    homes = {
        name: home for (home, name), one in _loaded.items() if sys.modules.get(name) is one.module
    }
    for name in set(sys.modules) - homes.keys() if homes else ():
        if (home := homes.get(name.partition(".")[0])) and (file := _own_file(name, home)):
            _loaded[home, name] = _Loaded(home, sys.modules[name], file, None)


def _forget_modules(folder: Path) -> None:
    contents = [(one.file, one.content) for one in _loaded.values() if one.home == folder]
    contents += [(path, one.content) for path, one in _files.items() if folder in one.homes]
    is_edited = any(content != content_of(path) for path, content in contents)
    if not any(path in PINNED for path, _ in contents):
        is_edited = is_edited or data_files.has_new_data(folder)
    if is_edited:
        data_files.forget_data(folder)
    for path, file in list(_files.items()):
        name = file.module.__name__
        if is_edited if folder in file.homes else _supplies(folder, name):
            if sys.modules.get(name) is file.module:
                del sys.modules[name]
            if folder in file.homes:
                del _files[path]
    shared = {*map(Path.resolve, import_folders()), package_of(folder).root}
    for (_, name), one in list(_loaded.items()):
        is_foreign = _supplies(folder, name) or one.home not in shared
        if is_edited if one.home == folder else is_foreign:
            if sys.modules.get(name) is one.module:
                del sys.modules[name]
            if one.home == folder:
                del _loaded[one.home, name]


def content_of(file: Path) -> bytes | None:
    try:
        return PINNED[file] if file in PINNED else file.read_bytes()
    except OSError:
        return None
