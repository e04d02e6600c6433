"""A program's process with its pipes, as the process that asks it sees it."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

from playout._bots.programs import keeper
from playout._bots.programs.command import Command

CALLERS_PYTHONPATH = "PLAYOUT_CALLERS_PYTHONPATH"  # set in a worker, which has another
KEPT_STDERR = 1500  # bytes at its end


class ProgramProcess:
    idle_since: float | None = None  # while it is between games

    def __init__(
        self, command: Command, memory_limit: int | None, on_output: Callable[[bytes], object]
    ) -> None:
        self._owner = os.getpid()
        self._end: str | None = None
        self.stderr = b""
        # The input's far end stays open here too, so that writing to it never raises SIGPIPE.
        self._far_input, self.input = os.pipe()
        self.output, far_output = os.pipe()
        far_lifeline, self._lifeline = os.pipe()
        self._report, far_report = os.pipe()
        self._descriptors = [self._far_input, self.input, self.output, self._lifeline, self._report]
        arguments = far_lifeline, far_report, memory_limit or 0, command.executable, *command.words
        try:
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, *map(str, arguments)],
                stdin=self._far_input,
                stdout=far_output,
                stderr=subprocess.PIPE,
                pass_fds=[far_lifeline, far_report],
                cwd=command.directory,
                env=_environment(),
                start_new_session=True,  # out of reach of Ctrl-C, and of a worker's end
            )
        except BaseException:
            self._close_descriptors()
            raise
        finally:
            for descriptor in far_output, far_lifeline, far_report:
                os.close(descriptor)
        for descriptor in self.input, self.output:
            os.set_blocking(descriptor, False)
        self._reader = threading.Thread(target=self._read_stderr, args=[on_output], daemon=True)
        self._reader.start()
        self.pid = int(self._next_report() or self._keeper.pid)

    @property
    def is_usable(self) -> bool:
        """A fork of its owner must leave it alone."""
        return self.input in self._descriptors and self._owner == os.getpid()

    @property
    def waits_for_input(self) -> bool:
        """Whether it is certain that it does nothing until it is sent more. Only Linux tells."""
        pids = keeper.descendants(self._keeper.pid)
        return bool(pids) and all(map(_is_waiting, pids))

    def has_ended(self, patience: float) -> bool:
        events = select.poll()
        events.register(self._report, select.POLLIN)
        return bool(events.poll(patience * 1000))

    def close_input(self) -> None:
        if self.is_usable:
            self._descriptors.remove(self.input)
            os.close(self.input)

    def close(self, patience: float) -> None:
        """When it returns, the program has ended, and so has all that it started."""
        if self._descriptors and self._owner == os.getpid():
            self.close_input()
            if not self.has_ended(patience):
                self._keeper.terminate()
            self._end = self._next_report()
            self._keeper.wait()
            if self._reader is not threading.current_thread():  # which may collect garbage
                self._reader.join(1)
            self._close_descriptors()

    @property
    def took_too_much_memory(self) -> bool:
        return self._end == keeper.MEMORY

    @property
    def status(self) -> int:
        """As `Popen.returncode`, once it is closed."""
        return -signal.SIGKILL if self._end in (None, "", keeper.MEMORY) else int(str(self._end))

    def _next_report(self) -> str:
        line = b""
        while (byte := os.read(self._report, 1)) not in (b"", b"\n"):
            line += byte
        return line.decode()

    def _close_descriptors(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.pop())

    def _read_stderr(self, on_output: Callable[[bytes], object]) -> None:
        assert self._keeper.stderr
        with self._keeper.stderr as stream:
            while printed := os.read(stream.fileno(), 2**16):
                self.stderr = (self.stderr + printed)[-KEPT_STDERR:]
                on_output(printed)


def _environment() -> dict[str, str]:
    """The program may be another Python, which cannot use a worker's modules."""
    variables = dict(os.environ)
    if (callers := variables.pop(CALLERS_PYTHONPATH, None)) is not None:
        variables.pop("PYTHONPATH", None)
        variables |= {"PYTHONPATH": callers} if callers else {}
    return variables


def _is_waiting(pid: int) -> bool:
    place = keeper.proc_text(f"{pid}/wchan")
    reads_stdin = keeper.proc_text(f"{pid}/syscall").split()[1:2] == ["0x0"]
    is_blocked = place == "do_wait" or (place.endswith("pipe_read") and reads_stdin)
    return is_blocked and len(keeper.threads_of(pid)) == 1
