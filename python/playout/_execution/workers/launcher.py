"""Starts a run's workers, by asking a process that has imported playout and nothing else to fork.

A new interpreter for each bot would cost a class more time than its games do. The caller cannot
fork itself: it has threads, and the state of other bots.
"""

from __future__ import annotations

import contextlib
import mmap
import os
import resource
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from playout._base.paths import import_folders
from playout._bots.programs.process import CALLERS_PYTHONPATH
from playout._execution.heartbeat import Heartbeat
from playout._execution.sockets import socket_pair
from playout.errors import InputError

MAX_PROCESSES = 1024
SLOTS = 2 * MAX_PROCESSES  # so that one is long out of use before it is given out again
REQUEST = struct.Struct("ii")  # a slot, and the signal for its worker or else START
START = 0
_LIMITS = [kind for name, kind in vars(resource).items() if name.startswith("RLIMIT_")]

_PROGRAM = "from playout._execution.workers.template import main; main()"
_DEFAULTS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_FIXED = {
    # A bot that walks a set must play alike everywhere, and Dask's nanny sets a seed of its own.
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
}


def stack_file(scratch: Path, slot: int) -> Path:
    """Where a worker writes its stack when it crashes or is stopped."""
    return scratch / f"{slot}.stack"


def _environment() -> dict[str, str]:
    paths = {"PYTHONPATH": os.pathsep.join(map(str, import_folders()))}
    paths[CALLERS_PYTHONPATH] = os.environ.get("PYTHONPATH", "")
    return _DEFAULTS | os.environ | _FIXED | paths


def _inheritance() -> object:
    """What a process that began now would get from this one, other than its directory."""
    limits = [resource.getrlimit(kind) for kind in _LIMITS]
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return _environment(), limits, cores, os.nice(0), os.geteuid(), os.getegid(), sys.executable


class Launcher:
    is_in_worker: ClassVar[bool] = False

    def __init__(self) -> None:
        if Launcher.is_in_worker:  # or a file that compares its own bot would never stop
            raise InputError(
                "a bot's file starts a run while it is being played; put that call under "
                '`if __name__ == "__main__":`, or give it workers=0'
            )
        self.scratch = Path(tempfile.mkdtemp(prefix="playout-"))
        self._free_slots = deque(range(SLOTS))
        self._requests, far_end = socket_pair()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - until `close`
        self._inherited = _inheritance()
        with tempfile.TemporaryFile() as memory, far_end:
            memory.write(bytes(SLOTS * Heartbeat.BYTES))
            memory.flush()
            self._heartbeats = memoryview(mmap.mmap(memory.fileno(), 0))
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, str(memory.fileno()), str(self.scratch)],
                stdin=far_end.fileno(),
                stdout=self._log,
                stderr=self._log,
                pass_fds=[memory.fileno()],
                env=_environment(),
                start_new_session=True,  # out of reach of Ctrl-C
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def is_as_new(self) -> bool:
        return self.is_alive and self.scratch.is_dir() and self._inherited == _inheritance()

    def clear_scratch(self) -> None:
        with contextlib.suppress(OSError):
            for path in self.scratch.iterdir():
                (shutil.rmtree if path.is_dir() else os.unlink)(path)

    def start(self, descriptors: Sequence[int]) -> tuple[int, Heartbeat]:
        """Does not wait for the worker. Gives its slot, which must be given back with `free`."""
        slot = self._free_slots.popleft()
        heartbeat = Heartbeat(self._heartbeats, slot)
        heartbeat.clear()
        with contextlib.suppress(ConnectionError):  # whoever waits for the worker will find out
            socket.send_fds(self._requests, [REQUEST.pack(slot, START)], descriptors)
        return slot, heartbeat

    def signal(self, slot: int, number: int) -> None:
        with contextlib.suppress(OSError):  # its workers have ended with it
            self._requests.sendall(REQUEST.pack(slot, number))

    def free(self, slot: int) -> None:
        self._free_slots.append(slot)

    def last_words(self) -> str:
        with contextlib.suppress(ValueError):  # once it is closed
            self._log.seek(0)
            return self._log.read(2**16).decode(errors="replace").strip().rpartition("\n")[2]
        return ""

    def close(self) -> None:
        """Ends all its workers."""
        # Not only `close`, since a fork of this process may hold a copy.
        with contextlib.suppress(OSError):
            self._requests.shutdown(socket.SHUT_RDWR)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._process.kill()
        self._process.wait()
        self._requests.close()
        self._log.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
