"""The paths that users give, and the working directory that they are relative to."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from playout._base.messages import shown
from playout.errors import InputError, InputTypeError

PathLike: TypeAlias = str | os.PathLike[str]


class FileStamp(NamedTuple):
    """It changes with the file, as far as the file system's clock can tell."""

    device: int
    inode: int
    size: int
    modified_ns: int
    changed_ns: int  # which no program can set back


def stamp_of(path: PathLike) -> FileStamp | None:
    """None if the file is not there."""
    try:
        found = os.stat(path)  # noqa: PTH116 - it may run for each move, and a Path is slow to make
    except (OSError, ValueError):
        return None
    return FileStamp(
        found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    )


def path_of(path: object, name: str = "the path") -> Path:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or "\0" in text:
        raise InputTypeError(f"expected the path of a file, not {shown(path)}")
    if not text.strip():  # as from an unset shell variable; Path makes it the working directory
        raise InputError(f"{name} is empty; name a file or a folder")
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises on "~nobody"


def out_path(path: object, name: str = "out") -> Path:
    """Where to write. It is absolute, since a bot or a callback may change the directory."""
    return path_of(path, name).absolute()


def import_folders(*first: str) -> list[Path]:
    """Those of `sys.path`, without what Python passes over, such as a directory that is gone."""
    folders = []
    for entry in *first, *sys.path:
        with suppress(OSError, TypeError):
            folders.append(Path(entry).absolute())
    return folders


@contextmanager
def kept_directory() -> Iterator[None]:
    """Undoes a bot's `os.chdir`, which would move the files of all other bots."""
    home = None
    with suppress(OSError):  # the folder may be gone
        home = Path.cwd()
    try:
        yield
    finally:
        if home is not None:
            with suppress(OSError):
                os.chdir(home)
