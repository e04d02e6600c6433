"""The worker processes that this process keeps. Each serves one run and key, all its life."""

from __future__ import annotations

import atexit
import contextlib
import os
import resource
import threading
import time
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from playout._base.machine import total_memory
from playout._execution.endings import check_wanted, mark_ended
from playout._execution.settings import IDLE_PROCESSES
from playout._execution.workers.launcher import MAX_PROCESSES, Launcher
from playout._execution.workers.process import WorkerProcess

IDLE_SECONDS = 30.0  # a remote worker is not told when a run is over
_FILES_EACH = 4  # a worker takes two or three, and the rest is left to the program


@dataclass
class _Run:
    launcher: Launcher
    # The working directory in which the run began.
    directory: int = field(default_factory=lambda: os.open(".", getattr(os, "O_PATH", os.O_RDONLY)))
    slow_in_bulk: set[str] = field(default_factory=set)  # keys of bots to be asked for single moves
    most_idle: int = IDLE_PROCESSES
    busy: int = 0
    is_local: bool = False  # so that its end will be told
    last_used: float = field(default_factory=time.monotonic)

    @property
    def is_abandoned(self) -> bool:
        return not self.busy and time.monotonic() - self.last_used > IDLE_SECONDS


@dataclass(frozen=True)
class _Idle:
    run: str
    key: Hashable
    memory: int


def _most_processes() -> int:
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    is_ample = files == resource.RLIM_INFINITY
    return MAX_PROCESSES if is_ample else max(2, min(MAX_PROCESSES, files // _FILES_EACH))


class _WorkerPool:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._runs: dict[str, _Run] = {}
        self._idle: dict[WorkerProcess, _Idle] = {}  # the longest idle first
        self._busy = 0
        self._displaced: deque[str] = deque(maxlen=1000)
        self._spare: Launcher | None = None  # of the last run, kept a while for the next
        self._spare_timer = threading.Timer(IDLE_SECONDS, self.close_spare)

    def prepare(self, run: str, most_idle: int = 0, *, is_local: bool = False) -> _Run:
        """Starts the run's launcher, if it is not there."""
        with self._changed:
            check_wanted(run)
            if run not in self._runs:
                self._displace_idle_runs()
                self._runs[run] = _Run(self._take_spare() or Launcher(), is_local=is_local)
                threading.Thread(target=self._close_when_idle, args=[run], daemon=True).start()
            state = self._runs[run]
            if not state.launcher.is_alive:
                state.launcher.close()
                state.launcher = Launcher()
            state.most_idle = max(state.most_idle, most_idle)
            state.last_used = time.monotonic()
            return state

    def _displace_idle_runs(self) -> None:
        """They are most likely over, and leave a launcher. One that does go on is left alone."""
        for run, state in list(self._runs.items()):
            if not (state.busy or state.is_local or run in self._displaced):
                self._displaced.append(run)
                self._close(run)

    @contextlib.contextmanager
    def workers(
        self, run: str, keys: Sequence[Hashable], *, new: bool = False
    ) -> Iterator[list[WorkerProcess]]:
        """One for each key. All are taken at once, so that no two tasks wait for each other."""
        taken: list[WorkerProcess] = []
        most = _most_processes()
        with self._changed:
            self._changed.wait_for(lambda: not self._busy or self._busy + len(keys) <= most)
            state = self.prepare(run)
            self._busy += len(keys)
            state.busy += 1
        is_reusable = False
        try:
            with self._changed:
                check_wanted(run)
                found = [None if new else self._take_idle(run, key) for key in keys]
                self._trim(max(0, most - self._busy))
                taken += filter(None, found)
                for place, worker in enumerate(found):
                    if worker is None:
                        taken.insert(place, WorkerProcess(state.launcher, state.directory))
            yield taken
            is_reusable = True
        finally:
            with self._changed:
                self._busy -= len(keys)
                state.busy -= 1
                state.last_used = time.monotonic()
                for key, worker in zip(keys, taken, strict=False):
                    if is_reusable and worker.is_alive:
                        self._idle[worker] = _Idle(run, key, worker.memory(shared=False))
                    else:
                        worker.close()
                # With many tasks at once, each still finds those that it has just used.
                self._trim(max(state.most_idle, self._busy))
                self._changed.notify_all()

    def _take_idle(self, run: str, key: Hashable) -> WorkerProcess | None:
        wanted = run, key
        for worker in [one for one, idle in self._idle.items() if (idle.run, idle.key) == wanted]:
            del self._idle[worker]
            if worker.is_alive:
                return worker
            worker.close()
        return None

    def _trim(self, most: int) -> None:
        while len(self._idle) > most or (
            len(self._idle) > 2
            and sum(idle.memory for idle in self._idle.values()) > total_memory() // 2
        ):
            oldest = next(iter(self._idle))
            del self._idle[oldest]
            oldest.close()

    def end(self, run: str) -> None:
        with self._changed:
            mark_ended(run)
            self._close(run)

    def _close(self, run: str) -> None:
        workers = [one for one, idle in self._idle.items() if idle.run == run]
        for worker in workers:
            del self._idle[worker]
            worker.close()
        if state := self._runs.pop(run, None):
            os.close(state.directory)
            if not state.busy and all(one.has_ended(1) for one in workers):
                self._keep_as_spare(state.launcher)
            else:
                state.launcher.close()

    def _keep_as_spare(self, launcher: Launcher) -> None:
        """Starting a launcher takes longer than many a run."""
        self.close_spare()
        launcher.clear_scratch()
        self._spare = launcher
        self._spare_timer = threading.Timer(IDLE_SECONDS, self.close_spare)
        self._spare_timer.daemon = True
        self._spare_timer.start()

    def _take_spare(self) -> Launcher | None:
        if not (self._spare and self._spare.is_as_new):
            self.close_spare()
            return None
        self._spare_timer.cancel()
        spare, self._spare = self._spare, None
        return spare

    def close_spare(self) -> None:
        with self._changed:
            if self._spare:
                self._spare_timer.cancel()
                self._spare.close()
                self._spare = None

    def _close_when_idle(self, run: str) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 30)
            with self._changed:
                if run not in self._runs or self._runs[run].is_abandoned:
                    return self._close(run)


POOL = _WorkerPool()
atexit.register(POOL.close_spare)
os.register_at_fork(after_in_child=POOL.__init__)  # type: ignore[misc]
