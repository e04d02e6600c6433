"""The paths that users give, and the working directory that they are relative to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from playout._base.messages import shown
from playout.errors import InputError, InputTypeError

PathLike: TypeAlias = str | os.PathLike[str]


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
