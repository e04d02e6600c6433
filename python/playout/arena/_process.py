"""Worker processes, each watched from a thread that can kill it and say what it was doing.

A process pool cannot do this: it does not stop one task or say which one crashed, and the daemonic
workers of Dask may not start one.
"""

from __future__ import annotations

import contextlib
import mmap
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import ClassVar

from .._errors import InputError
from ._jobs import PACKAGE, Job, Outcome
from ._watch import Beacon, Lessons, Mark, Phase

IDLE_SECONDS = 30.0  # a remote worker is not told when a run is over

_PROGRAM = "from playout.arena._worker import main; main()"
_FIRST_FRAME = '  File "<string>", line 1 in <module>\n'
_DEFAULT_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that a bot which walks a set plays alike in every process
    "PYTHONUNBUFFERED": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


@dataclass(frozen=True)
class Death:
    mark: Mark
    status: int | None  # None if it was killed for taking too long
    stack: str

    @property
    def manner(self) -> str:
        assert self.status is not None
        if self.status >= 0:
            return f"exit status {self.status}"
        return signal.strsignal(-self.status) or f"signal {-self.status}"


class Worker:
    is_this_process: ClassVar[bool] = False

    def __init__(self) -> None:
        if Worker.is_this_process:  # or a file that compares its own bot would never stop
            raise InputError(
                "a bot's file starts a run while it is being played; put that call under "
                '`if __name__ == "__main__":`, or give it workers=0'
            )
        self._scratch = Path(tempfile.gettempdir(), f"playout-{secrets.token_hex(8)}")
        self._stack = tempfile.TemporaryFile()  # noqa: SIM115 - until `close`
        self._is_killed = False
        self._connection, far_end = Pipe()
        lifeline, self._lifeline = Pipe(duplex=False)
        paths = {"PYTHONPATH": os.pathsep.join(map(str, filter(None, sys.path)))}
        with tempfile.TemporaryFile() as marks, far_end, lifeline:
            marks.write(bytes(Beacon.BYTES))
            marks.flush()
            self._beacon = Beacon(mmap.mmap(marks.fileno(), Beacon.BYTES))
            shared = [far_end.fileno(), lifeline.fileno(), marks.fileno(), self._stack.fileno()]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, *map(str, shared), self._scratch],
                stdin=subprocess.DEVNULL,
                stdout=2,  # what a bot prints must not get into --json
                pass_fds=shared,
                env=_DEFAULT_ENVIRONMENT | os.environ | paths,
                start_new_session=True,  # out of reach of Ctrl-C, and killed with its children
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def do(self, job: Job, lessons: Lessons) -> Outcome | Death:
        terms = job.terms
        limits: dict[int, float | None] = {
            Phase.LOADING: terms.load_limit,
            Phase.ONE_MOVE: terms.time_limit,
            Phase.MANY_MOVES: terms.time_limit,
        }
        pause = min(0.1, max(0.002, (terms.time_limit or 1) / 10))
        mark, waited = self._beacon.read(), 0.0
        with contextlib.suppress(EOFError, ConnectionError):
            self._connection.send((job, lessons))
            while not self._connection.poll(pause):
                if not self.is_alive:
                    raise EOFError
                # Counts pauses, not the clock, so that a machine's sleep is no bot's fault.
                seen = self._beacon.read()
                mark, waited = seen, waited + pause if seen == mark else 0.0
                if (limit := limits.get(mark.phase)) is not None and waited >= limit:
                    self._process.send_signal(signal.SIGUSR1)  # it writes its stack, and ends
                    return Death(mark, None, self._last_words(0.5))
            outcome: Outcome = self._connection.recv()
            return outcome
        stack = self._last_words(2.0)
        return Death(self._beacon.read(), self._process.returncode, stack)

    def _last_words(self, patience: float) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self.kill()
        self._stack.seek(0)
        lines = self._stack.read(2**16).decode(errors="replace").splitlines(keepends=True)
        frames = [line for line in lines if line.startswith("  File") and PACKAGE not in line]
        frames = [line for line in reversed(frames) if line != _FIRST_FRAME]
        return "".join(["Traceback (most recent call last):\n", *frames]) if frames else ""

    def kill(self) -> None:
        """Ends the process, and any that its bots have started."""
        if not self._is_killed:
            self._is_killed = True
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for end in (self._connection, self._lifeline, self._stack):
            end.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


class Dismissed(Exception):
    """The run is over, so its jobs are no longer wanted."""


class Crew:
    """The workers that this process keeps for one run."""

    _by_run: ClassVar[dict[str, Crew]] = {}
    _lock = threading.RLock()

    def __init__(self, run: str) -> None:
        self._run = run
        self.slow_in_bulk: set[tuple[str, str]] = set()  # pairs to be asked for single moves
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._last_used = time.monotonic()
        self._dismissed = threading.Event()

    @classmethod
    def of(cls, run: str) -> Crew:
        with cls._lock:
            if run not in cls._by_run:
                crew = cls._by_run[run] = Crew(run)
                threading.Thread(target=crew._retire_when_idle, daemon=True).start()
            cls._by_run[run]._last_used = time.monotonic()
            return cls._by_run[run]

    @classmethod
    def dismiss(cls, run: str) -> None:
        with cls._lock:
            if crew := cls._by_run.pop(run, None):
                crew._dismissed.set()
                for worker in crew._busy:
                    worker.kill()
                for worker in crew._idle:
                    worker.close()

    @classmethod
    def _forget_all(cls) -> None:
        cls._by_run, cls._lock = {}, threading.RLock()

    def hire(self, count: int) -> None:
        """Starts workers ahead of need."""
        with self._lock:
            self._idle += [Worker() for _ in range(count)]

    @contextlib.contextmanager
    def worker(self) -> Iterator[Worker]:
        with self._lock:
            if self._dismissed.is_set():
                raise Dismissed
            while self._idle and not self._idle[0].is_alive:
                self._idle.pop(0).close()
            worker = self._idle.pop(0) if self._idle else Worker()
            self._busy.add(worker)
        is_fit = False
        try:
            yield worker
            is_fit = worker.is_alive
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._last_used = time.monotonic()
                if is_fit and not self._dismissed.is_set():
                    self._idle.append(worker)
                else:
                    worker.close()

    def _retire_when_idle(self) -> None:
        while not self._dismissed.wait(IDLE_SECONDS / 4):
            with self._lock:
                if not self._busy and time.monotonic() - self._last_used > IDLE_SECONDS:
                    self.dismiss(self._run)


os.register_at_fork(after_in_child=Crew._forget_all)
