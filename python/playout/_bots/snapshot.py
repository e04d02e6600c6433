"""The source of a bot that is named by a spec, read without running it, to send to workers."""

from __future__ import annotations

import ast
import functools
import hashlib
import site
import sys
import sysconfig
import types
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playout._base.errors import PACKAGE_FOLDER
from playout._base.files import path_of, read_bytes
from playout._bots import sources


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    source: str  # a file in the folder, or a module's name
    attribute: str
    files: dict[str, bytes]  # by path from the folder: the source, and what it imports from there

    @staticmethod
    def of(target: str) -> Snapshot | None:
        """None for a module that has no Python file."""
        source, _, attribute = (part.strip() for part in target.rpartition(":"))
        if sources.is_file(source):
            read_bytes(source)  # so that an error has the path as it was typed
            path = path_of(source).resolve()
            return Snapshot(path.parent, path.name, attribute, _gather(path.parent, [path]))
        if source == "__main__":
            return None
        parts = source.split(".")
        for folder in (Path(entry).resolve() for entry in ["", *sys.path]):
            paths = list(_module_files(folder, parts))
            if any(parts[-1] in (path.stem, path.parent.name) for path in paths[-1:]):
                return Snapshot(folder, source, attribute, _gather(folder, paths))
        return None

    @property
    def digest(self) -> str:
        """The same wherever the folder lies."""
        return hashlib.sha256(
            repr((self.attribute, sorted(self.files.items()))).encode()
        ).hexdigest()

    def unpacked(self, scratch: Path) -> Path:
        """A folder with these very files: the original if it has them, for the data beside them."""
        if is_installed(self.folder) or all(
            (self.folder / name).is_file() and (self.folder / name).read_bytes() == code
            for name, code in self.files.items()
        ):
            return self.folder
        copy = scratch / self.digest[:16]
        for name, code in self.files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(code)
        return copy

    def find(self, folder: Path) -> Any:
        if self.source in self.files:
            return sources.find(f"{folder / self.source}:{self.attribute}")
        if not is_installed(folder) and str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
        return sources.find(f"{self.source}:{self.attribute}")


@functools.cache
def _libraries() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [PACKAGE_FOLDER.resolve(), *(Path(folder).resolve() for folder in folders)]


@functools.lru_cache(maxsize=2**14)
def is_installed(path: Path | str) -> bool:
    """Whether this is library code, which every worker is expected to have."""
    real = Path(path).resolve()
    return "site-packages" in real.parts or any(map(real.is_relative_to, _libraries()))


def is_users(module: object) -> bool:
    """Whether the module is a script, a notebook or a file of the user's own."""
    if not isinstance(module, types.ModuleType):
        return False
    # Not getattr, which would wake a lazy module.
    names = object.__getattribute__(module, "__dict__")
    file = names.get("__file__")
    is_source = isinstance(file, str) and file.endswith(".py") and Path(file).is_absolute()
    return names.get("__name__") == "__main__" or (is_source and not is_installed(file))


def _module_files(folder: Path, parts: list[str]) -> Iterator[Path]:
    """The files in `folder` that importing a dotted name would run."""
    for part in parts:
        if not part.isidentifier():
            return
        folder /= part
        candidates = (folder / "__init__.py", folder.with_suffix(".py"))
        yield from [path for path in candidates if path.is_file()][:1]


def _gather(folder: Path, paths: list[Path]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    while paths:
        path = paths.pop()
        if (name := path.relative_to(folder).as_posix()) not in files:
            files[name] = read_bytes(path)
            if not is_installed(folder):
                for module in _imports(files[name], name.split("/")[:-1]):
                    paths.extend(_module_files(folder, module))
    return files


def _imports(code: bytes, package: list[str]) -> Iterator[list[str]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # loading it will say what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            yield from ([*module, alias.name] for alias in node.names)
