"""The package in which a bot's file lies."""

from pathlib import Path
from typing import NamedTuple

from playout._bots.pinned import PINNED


class Package(NamedTuple):
    root: Path  # the folder from which it is imported
    parts: tuple[str, ...]  # of its dotted name; none for a folder that is no package


def package_of(folder: Path) -> Package:
    root = folder
    while root.name.isidentifier() and _is_there(root / "__init__.py"):
        root = root.parent
    return Package(root, folder.relative_to(root).parts)


def _is_there(file: Path) -> bool:
    return file in PINNED or file.is_file()
