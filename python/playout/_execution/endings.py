"""Tells the tasks of a run that it is over, since an executor cannot cancel one that has begun."""

from __future__ import annotations

import contextlib
import tempfile
from collections import deque
from collections.abc import Collection
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

_ended: deque[str] = deque(maxlen=1000)


class RunEnded(Exception):
    """The run is over, so its tasks are no longer wanted."""


def mark_ended(run: str) -> None:
    """For the tasks in this process."""
    _ended.append(run)


def check_wanted(run: str) -> None:
    if run in _ended or _tombstone(run).exists():
        raise RunEnded


def end_elsewhere(run: str, executor: Executor, running: Collection[Future[Any]]) -> None:
    """For the tasks in other processes: those of this machine, and those of a Dask cluster."""
    tombstone = _tombstone(run)

    def clear(_: object) -> None:
        if all(future.done() for future in running):
            tombstone.unlink(missing_ok=True)

    with contextlib.suppress(Exception):  # the cluster may be what has ended the run
        if client := getattr(executor, "_client", None):
            client.run(mark_ended, run, callback_timeout=2)
        elif running:
            tombstone.touch()
            for future in running:
                future.add_done_callback(clear)


def _tombstone(run: str) -> Path:
    return Path(tempfile.gettempdir(), f"playout-{run}.ended")
