"""Hands the jobs of a run to threads or to the user's executor, and stops them when it ends."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._execution.interrupts import single_interrupts
from playout._execution.workers.endings import end_elsewhere
from playout._execution.workers.output import OnOutput, Output
from playout._execution.workers.pool import POOL
from playout.errors import InputTypeError

UNKNOWN_WORKERS = 64  # assumed of an executor that does not say how many it has
MAX_REMOTE_WORKERS = 100_000

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
Pending: TypeAlias = Future[tuple[_Result, dict[str, bytes]]]  # with what each bot has printed


class Dispatcher:
    def __init__(self, run: str, workers: object, executor: object, out: Path | None) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise InputTypeError(
                f"executor must be a concurrent.futures.Executor, not {shown(executor)}; "
                "a Dask client gives one with get_executor()"
            )
        if workers is not None:
            most = _core.MAX_THREADS if executor is None else MAX_REMOTE_WORKERS
            workers = numbers.whole(workers, "workers", 0, most)
        self.is_inline = workers == 0
        self.workers: int = (
            workers or getattr(executor, "_max_workers", UNKNOWN_WORKERS)
            if executor
            else numbers.threads_or_all(workers or None)
        )
        self._run = run
        self._given = executor
        self._own: ThreadPoolExecutor | None = None
        self._pending: set[Pending[Any]] = set()
        self._output = Output(out)
        self._ending = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._ending.enter_context(single_interrupts())
        self._ending.callback(self._stop_jobs)
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def submit(
        self, do: Callable[[_Job, OnOutput | None], tuple[_Result, dict[str, bytes]]], job: _Job
    ) -> Pending[_Result]:
        future = self._executor().submit(do, job, None if self._given else self._output.add)
        self._pending.add(future)
        return future

    def result(self, future: Pending[_Result]) -> _Result:
        result, printed = future.result()
        self._pending.remove(future)
        for bot, output in printed.items():
            self._output.add(bot, output)
        return result

    def _executor(self) -> Executor:
        if self._given is not None:
            return self._given
        if self._own is None:
            self._own = ThreadPoolExecutor(self.workers, "playout")
            POOL.prepare(self._run)
        return self._own

    def _stop_jobs(self) -> None:
        running = [future for future in self._pending if not future.cancel()]
        POOL.end(self._run)
        if self._given and self._pending:
            end_elsewhere(self._run, self._given, running)
        if self._own:
            self._own.shutdown(wait=False)
        self._output.close()
