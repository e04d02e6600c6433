"""Tells of each file that is opened to read.

Nothing else names them all: a spec may name a model, and a bot may import or open anything. So
this listens to Python's audit events.
"""

import functools
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

_listeners: list[Callable[[Path], None] | None] = []  # None hides a read from those before it


@contextmanager
def watching_reads(listener: Callable[[Path], None] | None) -> Iterator[None]:
    """`listener` gets the absolute path before the file is opened, and may raise to prevent it."""
    _add_hook()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def unwatched() -> AbstractContextManager[None]:
    return watching_reads(None)


@functools.cache  # Python cannot remove a hook
def _add_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _listeners:
        file, _, flags = arguments
        if isinstance(file, int) or flags & os.O_WRONLY:
            return
        name = os.fsdecode(file)
        if name.endswith(".pyc"):  # an import reads this in place of the source
            with suppress(ValueError):
                name = importlib.util.source_from_cache(name)
        if os.path.isfile(name):  # noqa: PTH113 - never raises
            for listener in _listeners[::-1]:
                if listener is None:
                    break
                listener(Path(name).absolute())
