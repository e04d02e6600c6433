"""The program of a worker process: it does the jobs that its supervisor sends, for one bot."""

import contextlib
import faulthandler
import fcntl
import io
import os
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle
from pathlib import Path

import numpy as np

from playout._base.paths import kept_directory
from playout._execution.host import Errand, Host
from playout._execution.workers.heartbeat import Heartbeat, Phase
from playout._execution.workers.peer import Link, peers_of
from playout._run.workers.jobs import Order


def main(channel: int, output: int, lifeline: int, heartbeat: Heartbeat, stack: Path) -> None:
    _print_to(output)
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(line_buffering=True)  # or a crash would lose the last lines
    os.set_inheritable(channel, False)
    _end_with_launcher(lifeline)
    if "numpy.random" in sys.modules:  # unlike `random`, it does not notice a fork
        np.random.seed()  # noqa: NPY002
    with contextlib.suppress(OSError):  # only tracebacks are lost
        file = os.open(stack, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        faulthandler.enable(file, all_threads=False)
        faulthandler.register(signal.SIGUSR1, file, all_threads=False, chain=True)
    try:
        _serve(Connection(channel), heartbeat, stack.parent)
    except (EOFError, ConnectionError):
        pass
    except BaseException:
        traceback.print_exc()


def _serve(connection: Connection, heartbeat: Heartbeat, scratch: Path) -> None:
    host = Host(heartbeat, scratch=scratch)
    while True:
        heartbeat.rest()
        order: Order | Errand = connection.recv()
        heartbeat.show(Phase.ENGINE)
        with kept_directory():
            if isinstance(order, Order):
                result = _obey(order, host, connection, scratch)
            else:
                result = order.play(host)
        heartbeat.rest()
        with contextlib.suppress(Exception):  # the bot may have closed or replaced it
            sys.stdout.flush()
        connection.send(result)


def _obey(order: Order, host: Host, connection: Connection, scratch: Path) -> object:
    if order.is_muted:
        _print_to(os.open(os.devnull, os.O_WRONLY))
    if order.job.settings.is_run_elsewhere:
        os.chdir(scratch)
    descriptors = [recv_handle(connection) for _ in peers_of(order.side, order.hosts)]
    if not descriptors:
        return host.do(order.job, order.retry_plan, None)
    with Link(descriptors, order.side, order.hosts) as link:
        return host.do(order.job, order.retry_plan, link)


def _print_to(descriptor: int) -> None:
    for standard in 1, 2:
        os.dup2(descriptor, standard)
    os.close(descriptor)


def _end_with_launcher(lifeline: int) -> None:
    """The launcher never writes to this pipe, and it closes however that process ends."""
    # On Linux SIGIO ends even a bot that is stuck in C with the GIL; elsewhere the thread acts.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
