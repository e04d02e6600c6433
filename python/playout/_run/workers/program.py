"""The program of a worker process: it does the jobs that its supervisor sends."""

import faulthandler
import fcntl
import mmap
import os
import resource
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from playout._base.files import kept_directory
from playout._run.workers.heartbeat import Heartbeat, Phase
from playout._run.workers.host import Host
from playout._run.workers.process import WorkerProcess


def main() -> None:
    channel, lifeline, shared_memory, stack = map(int, sys.argv[1:5])
    scratch = Path(sys.argv[5])
    del sys.argv[1:]
    WorkerProcess.is_this_process = True
    for descriptor in (channel, lifeline, shared_memory, stack):
        os.set_inheritable(descriptor, False)
    _end_with_supervisor(lifeline)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable(stack, all_threads=False)
    faulthandler.register(signal.SIGUSR1, stack, all_threads=False, chain=True)
    try:
        _serve(Connection(channel), Heartbeat(mmap.mmap(shared_memory, Heartbeat.BYTES)), scratch)
    except (EOFError, ConnectionError):
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)  # without waiting for any thread that a bot has started


def _serve(connection: Connection, heartbeat: Heartbeat, scratch: Path) -> None:
    host = Host(heartbeat, scratch=scratch)
    while True:
        with kept_directory():
            result = host.do(*connection.recv())
        heartbeat.show(Phase.ENGINE)
        connection.send(result)


def _end_with_supervisor(lifeline: int) -> None:
    """The supervisor never writes to this pipe, and it closes however that process ends."""
    # On Linux SIGIO ends even a bot that is stuck in C with the GIL; elsewhere the thread acts.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
