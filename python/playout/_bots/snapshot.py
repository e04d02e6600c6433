"""The source of a bot that is named by a spec, read without running it, to send to workers."""

from __future__ import annotations

import ast
import hashlib
import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playout._base.paths import import_folders, path_of
from playout._base.reading import read_bytes
from playout._bots import sources
from playout._bots.libraries import is_installed
from playout._bots.packages import package_of
from playout._bots.pinned import pin


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    source: str  # the path of a file from the folder, or a module's name
    attribute: str
    files: dict[str, bytes]  # by path from the folder: the source, and what it imports from there

    @staticmethod
    def of(target: str) -> Snapshot | None:
        """None for a module that has no Python file."""
        source, _, attribute = (part.strip() for part in target.rpartition(":"))
        if sources.is_file(source):
            code = read_bytes(source)  # so that an error has the path as it was typed
            path = path_of(source).resolve()
            root, package = package_of(path.parent)
            # Without an attribute it is only hashed, and folders hold those hashes.
            if attribute and package and _needs_package(code):
                files = _gather(root, [*_module_files(root, list(package)), path], path.parent)
                return Snapshot(root, path.relative_to(root).as_posix(), attribute, files)
            return Snapshot(path.parent, path.name, attribute, _gather(path.parent, [path]))
        if source == "__main__":
            return None
        parts = source.split(".")
        for folder in map(Path.resolve, import_folders("")):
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

    @property
    def is_imported(self) -> bool:
        """Whether this process has any of these files as a module, which may have been changed."""
        for name in self.files:
            dotted = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            file = getattr(sys.modules.get(dotted), "__file__", None)
            if isinstance(file, str) and Path(file).resolve() == self.folder / name:
                return True
        return False

    def unpacked(self, scratch: Path) -> Path:
        """Gives a worker these very files: beside their data, if their folder is there."""
        if is_installed(self.folder):
            return self.folder
        folder = self.folder
        if not folder.is_dir():
            folder = scratch / f"{self.digest[:16]}-{os.getpid()}"
            for name, code in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(code)
        elif any(sources.content_of(folder / name) != code for name, code in self.files.items()):
            # numba would store what it makes of the old code as that of the edited file.
            os.environ["NUMBA_CACHE_DIR"] = str(scratch)
        pin({folder / name: code for name, code in self.files.items()})
        # Last, since a classmate's file may be called random.py.
        sys.path += map(str, dict.fromkeys([(folder / self.source).parent, folder]))
        return folder

    def find(self, folder: Path) -> Any:
        if self.source in self.files:
            return sources.find(f"{folder / self.source}:{self.attribute}")
        if not is_installed(folder):
            sys.path.insert(0, str(folder))
        return sources.find(f"{self.source}:{self.attribute}")


def _module_files(folder: Path, parts: list[str]) -> Iterator[Path]:
    """The files in `folder` that importing a dotted name would run."""
    for part in parts:
        if not part.isidentifier():
            return
        folder /= part
        candidates = (folder / "__init__.py", folder.with_suffix(".py"))
        yield from [path for path in candidates if path.is_file()][:1]


def _gather(folder: Path, paths: list[Path], *inner_folders: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    while paths:
        path = paths.pop()
        if (name := path.relative_to(folder).as_posix()) not in files:
            files[name] = read_bytes(path)
            if not is_installed(folder):
                for module in _imports(files[name], name.split("/")[:-1]):
                    for home in folder, *inner_folders:
                        paths.extend(_module_files(home, module))
    return files


def _parsed(code: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])  # loading it will say what is wrong


def _needs_package(code: bytes) -> bool:
    """Whether it has a relative import that no `try` or `if` lets it do without."""
    nodes: list[ast.AST] = [_parsed(code)]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.ImportFrom) and node.level:
            return True
        if not isinstance(node, ast.Try | ast.If):
            nodes += ast.iter_child_nodes(node)
    return False


def _imports(code: bytes, package: list[str]) -> Iterator[list[str]]:
    for node in ast.walk(_parsed(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            yield from ([*module, alias.name] for alias in node.names)
