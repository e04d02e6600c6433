"""The run that programs belong to: it sets their limits, hears their stderr, and ends them."""

from __future__ import annotations

import contextlib
import contextvars
import sys
import time
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from playout._bots.programs.process import ProgramProcess

DEFAULT_LOAD_LIMIT = 30.0
MAX_IDLE = 32
PARTING_SECONDS = 0.5  # that a program has to end by itself, once its input is closed


def _to_stderr(bot: str, printed: bytes) -> None:
    with contextlib.suppress(AttributeError, OSError, ValueError):  # it may be None, or closed
        sys.stderr.write(printed.decode(errors="replace"))


class ProgramScope:
    """Use it in a `with`. A program that is started outside any ends when it is no longer held."""

    load_limit: float | None = None
    memory_limit: int | None = None

    def __init__(
        self,
        on_output: Callable[[str, bytes], object] = _to_stderr,
        while_loading: Callable[[], contextlib.AbstractContextManager[None]] = (
            contextlib.nullcontext
        ),
    ) -> None:
        self.on_output = on_output
        self.while_loading = while_loading
        self._processes: list[weakref.ref[ProgramProcess]] = []

    def __enter__(self) -> Self:
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)
        if self._processes:
            self.close()

    @property
    def open(self) -> list[ProgramProcess]:
        return [one for held in self._processes if (one := held()) and one.is_usable]

    def add(self, process: ProgramProcess) -> None:
        self._processes = list(map(weakref.ref, [*self.open, process]))
        idle = [one for one in self.open if one.idle_since is not None]
        close_all(sorted(idle, key=lambda one: one.idle_since or 0)[:-MAX_IDLE])

    def close(self) -> None:
        close_all(self.open)


def close_all(processes: list[ProgramProcess]) -> None:
    for one in processes:
        one.close_input()
    deadline = time.monotonic() + PARTING_SECONDS
    for one in processes:
        one.close(max(0.0, deadline - time.monotonic()))


_OUTSIDE = ProgramScope()
_CURRENT = contextvars.ContextVar("program_scope", default=_OUTSIDE)


def current_scope() -> ProgramScope:
    return _CURRENT.get()
