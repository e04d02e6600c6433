"""Tells the user's own code from libraries, which every worker is expected to have."""

import functools
import site
import sys
import sysconfig
import types
from pathlib import Path
from typing import Any

from playout._base.messages import PACKAGE_FOLDER


@functools.cache
def _libraries() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [PACKAGE_FOLDER.resolve(), *(Path(folder).resolve() for folder in folders)]


@functools.lru_cache(maxsize=2**14)
def is_installed(path: Path | str) -> bool:
    real = Path(path).resolve()
    return "site-packages" in real.parts or any(map(real.is_relative_to, _libraries()))


def is_users(module: object) -> bool:
    """Whether the module is a script, a notebook or a file of the user's own."""
    if not isinstance(module, types.ModuleType):
        return False
    # Not getattr, which would wake a lazy module.
    names = object.__getattribute__(module, "__dict__")
    file = names.get("__file__")
    return names.get("__name__") == "__main__" or (isinstance(file, str) and _is_own_source(file))


@functools.lru_cache(maxsize=2**14)
def _is_own_source(file: str) -> bool:
    return file.endswith(".py") and Path(file).is_absolute() and not is_installed(file)


def is_from_library(defined: Any) -> bool:
    """Of a function or a class."""
    return defined.__module__ in sys.modules and not is_users(sys.modules[defined.__module__])
