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
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import ClassVar

from playout._base.errors import PACKAGE_FOLDER, InputError
from playout._run.workers.heartbeat import Activity, Heartbeat, Phase
from playout._run.workers.jobs import Job, JobResult
from playout._run.workers.watched_table import RetryPlan

_PROGRAM = "from playout._run.workers.program import main; main()"
_FIRST_FRAME = '  File "<string>", line 1 in <module>\n'
_DEFAULT_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that a bot which walks a set plays alike in every process
    "PYTHONUNBUFFERED": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


@dataclass(frozen=True)
class ProcessEnd:
    activity: Activity
    status: int | None  # None if it was killed for taking too long
    stack: str

    @property
    def manner(self) -> str:
        assert self.status is not None
        if self.status >= 0:
            return f"exit status {self.status}"
        return signal.strsignal(-self.status) or f"signal {-self.status}"


class WorkerProcess:
    is_this_process: ClassVar[bool] = False

    def __init__(self) -> None:
        if WorkerProcess.is_this_process:  # or a file that compares its own bot would never stop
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
        with tempfile.TemporaryFile() as shared_memory, far_end, lifeline:
            shared_memory.write(bytes(Heartbeat.BYTES))
            shared_memory.flush()
            self._heartbeat = Heartbeat(mmap.mmap(shared_memory.fileno(), Heartbeat.BYTES))
            shared = [
                far_end.fileno(),
                lifeline.fileno(),
                shared_memory.fileno(),
                self._stack.fileno(),
            ]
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

    def do(self, job: Job, retry_plan: RetryPlan) -> JobResult | ProcessEnd:
        settings = job.settings
        limits: dict[int, float | None] = {
            Phase.LOADING: settings.load_limit,
            Phase.ONE_MOVE: settings.time_limit,
            Phase.MANY_MOVES: settings.time_limit,
        }
        pause = min(0.1, max(0.002, (settings.time_limit or 1) / 10))
        activity, waited = self._heartbeat.read(), 0.0
        with contextlib.suppress(EOFError, ConnectionError):
            self._connection.send((job, retry_plan))
            while not self._connection.poll(pause):
                if not self.is_alive:
                    raise EOFError
                # Counts pauses, not the clock, so that a machine's sleep is no bot's fault.
                seen = self._heartbeat.read()
                activity, waited = seen, waited + pause if seen == activity else 0.0
                if (limit := limits.get(activity.phase)) is not None and waited >= limit:
                    self._process.send_signal(signal.SIGUSR1)  # it writes its stack, and ends
                    return ProcessEnd(activity, None, self._final_stack(0.5))
            result: JobResult = self._connection.recv()
            return result
        stack = self._final_stack(2.0)
        return ProcessEnd(self._heartbeat.read(), self._process.returncode, stack)

    def _final_stack(self, patience: float) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self.kill()
        self._stack.seek(0)
        lines = self._stack.read(2**16).decode(errors="replace").splitlines(keepends=True)
        frames = [
            line for line in lines if line.startswith("  File") and str(PACKAGE_FOLDER) not in line
        ]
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
