"""Makes a worker's imports read a bot's files as they were when the run began."""

import importlib.util
import linecache
import sys
import types
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path

from playout._base.paths import import_folders

PINNED: dict[Path, bytes] = {}


def pin(files: Mapping[Path, bytes]) -> None:
    PINNED.update(files)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())


def compiled(path: Path, source: bytes) -> types.CodeType:
    code = compile(source, path, "exec", dont_inherit=True)
    if path in PINNED:  # for tracebacks
        lines = importlib.util.decode_source(source).splitlines(keepends=True)
        linecache.cache[str(path)] = len(source), None, lines, str(path)
    return code


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            files = [Path(spec.origin).absolute()]
        else:  # it may have been removed since
            folders = import_folders() if path is None else map(Path, path)
            stems = (folder / name.rpartition(".")[2] for folder in folders)
            files = [one for stem in stems for one in (stem / "__init__.py", Path(f"{stem}.py"))]
        for file in filter(PINNED.__contains__, files):
            return importlib.util.spec_from_file_location(
                name, file, loader=_Loader(name, str(file))
            )
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> types.CodeType:
        return compiled(Path(self.path), PINNED[Path(self.path)])
