"""The worker processes that this process keeps for each run."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from typing import ClassVar

from playout._run.workers.process import WorkerProcess

IDLE_SECONDS = 30.0  # a remote worker is not told when a run is over


class PoolClosed(Exception):
    """The run is over, so its jobs are no longer wanted."""


class WorkerPool:
    """The workers that this process keeps for one run."""

    _by_run: ClassVar[dict[str, WorkerPool]] = {}
    _lock = threading.RLock()

    def __init__(self, run: str) -> None:
        self._run = run
        self.slow_in_bulk: set[tuple[str, str]] = set()  # pairs to be asked for single moves
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._last_used = time.monotonic()
        self._closed = threading.Event()

    @classmethod
    def of(cls, run: str) -> WorkerPool:
        with cls._lock:
            if run not in cls._by_run:
                pool = cls._by_run[run] = WorkerPool(run)
                threading.Thread(target=pool._shut_down_when_idle, daemon=True).start()
            cls._by_run[run]._last_used = time.monotonic()
            return cls._by_run[run]

    @classmethod
    def shut_down(cls, run: str) -> None:
        with cls._lock:
            if pool := cls._by_run.pop(run, None):
                pool._closed.set()
                for worker in pool._busy:
                    worker.kill()
                for worker in pool._idle:
                    worker.close()

    @classmethod
    def _forget_all(cls) -> None:
        cls._by_run, cls._lock = {}, threading.RLock()

    def prestart(self, count: int) -> None:
        """Starts workers ahead of need."""
        with self._lock:
            self._idle += [WorkerProcess() for _ in range(count)]

    @contextlib.contextmanager
    def worker(self) -> Iterator[WorkerProcess]:
        with self._lock:
            if self._closed.is_set():
                raise PoolClosed
            while self._idle and not self._idle[0].is_alive:
                self._idle.pop(0).close()
            worker = self._idle.pop(0) if self._idle else WorkerProcess()
            self._busy.add(worker)
        is_reusable = False
        try:
            yield worker
            is_reusable = worker.is_alive
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._last_used = time.monotonic()
                if is_reusable and not self._closed.is_set():
                    self._idle.append(worker)
                else:
                    worker.close()

    def _shut_down_when_idle(self) -> None:
        while not self._closed.wait(IDLE_SECONDS / 4):
            with self._lock:
                if not self._busy and time.monotonic() - self._last_used > IDLE_SECONDS:
                    self.shut_down(self._run)


os.register_at_fork(after_in_child=WorkerPool._forget_all)
