"""Writes files so that none is ever half there."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playout._base.paths import PathLike, path_of


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Gives a temporary path to write, which takes the place of `path` once it is whole."""
    target = path_of(path)
    if target.exists() and not target.is_file() and not target.is_dir():
        yield target  # a pipe or a device, such as /dev/stdout, must stay what it is
        return
    target = target.resolve()
    temporary = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        yield temporary
        with temporary.open("rb") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
    finally:
        if temporary.exists():
            temporary.unlink()


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace")
