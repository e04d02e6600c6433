"""A worker process as its supervisor sees it: it can be given a task, measured and stopped.

A process pool cannot do this: it does not stop one task or say which one crashed, and the daemonic
workers of Dask may not start one.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os
import signal
import time
from collections.abc import Sequence
from multiprocessing import Pipe
from typing import Any, Literal

import psutil

from playout._base.messages import PACKAGE_FOLDER
from playout._bots.memory import Memory
from playout._bots.programs.scope import PARTING_SECONDS
from playout._execution.heartbeat import Activity, ProcessEnd
from playout._execution.output import MAX_OUTPUT_BYTES, OnOutput
from playout._execution.play.watched_table import RetryPlan
from playout._execution.sockets import send_descriptors
from playout._execution.task import Task
from playout._execution.workers.launcher import Launcher, stack_file
from playout._execution.workers.serving import Order, Reply

_FIRST_FRAME = '  File "<string>", line 1 in <module>\n'


class WorkerProcess:
    def __init__(self, launcher: Launcher, directory: int) -> None:
        """`directory` is a descriptor of its working directory."""
        self._launcher = launcher
        self.connection, far_end = Pipe()
        self._output, printing_end = Pipe(duplex=False)
        with far_end, printing_end:
            self._slot, self.heartbeat = launcher.start(
                [far_end.fileno(), printing_end.fileno(), directory]
            )
        os.set_blocking(self.output, False)
        self._printed = 0
        self.loaded: set[str] = set()  # the keys of its bots, which need not be sent again
        self.memories: dict[str, Memory] = {}  # of its bots, by name
        self._process: psutil.Process | None = None
        self._is_stopped = False
        self._has_idle_programs = False
        self._on_output: OnOutput = lambda *_: None  # of its last task that was no repeat
        self._is_repeating = False

    @property
    def output(self) -> int:
        """The descriptor from which `read_output` reads."""
        return self._output.fileno()

    @property
    def is_alive(self) -> bool:
        return not self._is_stopped and self._is_there

    @property
    def _is_there(self) -> bool:
        return self.heartbeat.status is None and self._launcher.is_alive

    def begin(
        self,
        task: Task[Any],
        retry_plan: RetryPlan,
        side: int,
        hosts: tuple[int, ...],
        links: Sequence[int],
    ) -> None:
        """Gives it the task, with the bots that `hosts` put in the process of this side."""
        bots = tuple(
            one.without_code() if host != side or one.key in self.loaded else one
            for one, host in zip(task.bots, hosts, strict=True)
        )
        self._has_idle_programs, self._is_repeating = False, task.is_repeat
        is_muted = self._printed > MAX_OUTPUT_BYTES
        order = Order(dataclasses.replace(task, bots=bots), retry_plan, side, hosts, is_muted)
        with contextlib.suppress(ConnectionError):  # its end will be seen
            self.connection.send(order)
            send_descriptors(self.connection.fileno(), links)

    def receive(self, on_output: OnOutput) -> object:
        """What came of its task. Raises EOFError or OSError if it has ended."""
        reply: Reply = self.connection.recv()
        self.loaded, self.memories = reply.loaded, reply.memories
        for bot, printed in reply.printed.items():
            on_output(bot, printed)
        self._has_idle_programs = reply.has_programs
        if not self._is_repeating:
            self._on_output = on_output
        return reply.outcome

    def read_output(self) -> bytes | None:
        """What it has printed since the last call; None once it can print no more."""
        try:
            printed = os.read(self.output, 2**20)
        except BlockingIOError:
            return b""
        self._printed += len(printed)
        return printed or None

    def memory(self, *, shared: bool = True) -> int:
        """Resident bytes; without `shared`, less those of files such as libraries."""
        with contextlib.suppress(psutil.Error):
            if pid := self.heartbeat.pid:
                self._process = self._process or psutil.Process(pid)
                info = self._process.memory_info()
                return int(info.rss - (0 if shared else getattr(info, "shared", 0)))
        return 0

    def stop(self, cause: Literal["timeout", "memory"], activity: Activity) -> ProcessEnd:
        self._launcher.signal(self._slot, signal.SIGUSR1)  # it writes its stack, and ends
        self._await_end(0.5)
        return ProcessEnd(cause, activity, 0, self._stack())

    def has_ended(self, patience: float) -> bool:
        deadline = time.monotonic() + patience
        while self._is_there and time.monotonic() < deadline:
            time.sleep(0.001)
        return not self._is_there

    def crash(self) -> ProcessEnd:
        self._await_end(2.0)
        if not self.heartbeat.pid:
            raise ChildProcessError(
                f"a worker process did not start: {self._launcher.last_words() or 'it was killed'}"
            )
        status = self.heartbeat.status
        status = -signal.SIGKILL if status is None else status
        return ProcessEnd("crash", self.heartbeat.read(), status, self._stack())

    def _await_end(self, patience: float) -> None:
        self._is_stopped = True
        self.has_ended(patience)
        self._launcher.signal(self._slot, signal.SIGKILL)

    def _stack(self) -> str:
        try:
            text = stack_file(self._launcher.scratch, self._slot).read_text("utf-8", "replace")
        except OSError:
            return ""
        frames = [
            line
            for line in reversed(text.splitlines(keepends=True))
            if line.startswith("  File") and str(PACKAGE_FOLDER) not in line
            if line != _FIRST_FRAME
        ]
        return "".join(["Traceback (most recent call last):\n", *frames]) if frames else ""

    def close(self) -> None:
        """Ends the process, and any that its bot has started."""
        if self._has_idle_programs and self.is_alive:
            with contextlib.suppress(EOFError, OSError):
                self.connection.send(None)
                if self.connection.poll(4 * PARTING_SECONDS):
                    self.receive(self._on_output)
        self._launcher.signal(self._slot, signal.SIGKILL)
        self._launcher.free(self._slot)
        self.connection.close()
        self._output.close()
