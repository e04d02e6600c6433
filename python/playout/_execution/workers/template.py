"""What a launcher runs: it forks workers, signals them, and tells how each has ended."""

import contextlib
import gc
import importlib
import mmap
import os
import resource
import select
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import NamedTuple

from playout._execution.heartbeat import Heartbeat
from playout._execution.tasks import games, match, recheck  # noqa: F401 - once, before any fork
from playout._execution.workers import serving
from playout._execution.workers.launcher import REQUEST, START, Launcher, stack_file


class _Child(NamedTuple):
    slot: int
    lifeline: int  # the worker ends when this closes


def main() -> None:
    memory, scratch = int(sys.argv[1]), Path(sys.argv[2])
    del sys.argv[1:]
    os.chdir("/")  # each worker is given the directory of its run
    Launcher.is_in_worker = True
    # What the caller blocks or ignores is inherited, and workers are stopped by signals.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in signal.SIGUSR1, signal.SIGIO, signal.SIGTERM:
        signal.signal(number, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _Template(memoryview(mmap.mmap(memory, 0)), scratch).serve()
    os._exit(0)


class _Template:
    def __init__(self, heartbeats: memoryview, scratch: Path) -> None:
        self._heartbeats = heartbeats
        self._scratch = scratch
        self._children: dict[int, _Child] = {}  # by pid
        self._requests = socket.socket(fileno=os.dup(0))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # what a bot's `input()` reads
        self._endings, self._wakeup = socket.socketpair()
        self._wakeup.setblocking(False)
        signal.set_wakeup_fd(self._wakeup.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def serve(self) -> None:
        gc.freeze()  # or each worker's first collection would copy every page
        try:
            while self._serve_one():
                pass
        finally:
            for pid in self._children:
                _kill(pid)
            for pid in self._children:
                os.waitpid(pid, 0)
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _serve_one(self) -> bool:
        if self._endings in select.select([self._requests, self._endings], [], [])[0]:
            self._endings.recv(4096)
            self._reap()
            return True
        request, descriptors, *_ = socket.recv_fds(self._requests, REQUEST.size, 3)
        if not request:
            return False
        slot, number = REQUEST.unpack(request)
        if number == START:
            self._fork(slot, *descriptors)
        for pid, child in self._children.items():
            if number != START and child.slot == slot:
                os.kill(pid, number)
        return True

    def _fork(self, slot: int, channel: int, output: int, directory: int) -> None:
        heartbeat = Heartbeat(self._heartbeats, slot)
        far_end, lifeline = os.pipe()
        if pid := os.fork():
            heartbeat.pid = pid
            self._children[pid] = _Child(slot, lifeline)
            for descriptor in channel, output, directory, far_end:
                os.close(descriptor)
            return
        try:
            os.setsid()  # so that it is killed with its children
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for end in self._requests, self._endings, self._wakeup:
                end.close()
            for descriptor in lifeline, *(child.lifeline for child in self._children.values()):
                os.close(descriptor)
            os.fchdir(directory)
            os.close(directory)
            importlib.invalidate_caches()  # an earlier run may have begun this launcher
            stack = stack_file(self._scratch, slot)
            serving.main(channel, output, far_end, heartbeat, stack)
        finally:
            os._exit(1)  # without waiting for any thread that a bot has started

    def _reap(self) -> None:
        while self._children and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)  # what its bot has started
            child = self._children.pop(pid)
            os.close(child.lifeline)
            if (heartbeat := Heartbeat(self._heartbeats, child.slot)).pid == pid:
                heartbeat.end(os.waitstatus_to_exitcode(status))


def _kill(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError, PermissionError):  # it has no group yet
        os.killpg(pid, signal.SIGKILL)
