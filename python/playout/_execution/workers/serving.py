"""What a worker process runs: it does the tasks that its supervisor sends."""

import contextlib
import faulthandler
import fcntl
import io
import os
import signal
import sys
import threading
import traceback
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from playout._base.paths import kept_directory
from playout._bots.memory import Memory
from playout._bots.programs.scope import ProgramScope
from playout._execution.heartbeat import Heartbeat, Phase
from playout._execution.host import Host
from playout._execution.output import Printed
from playout._execution.peer import Link, PeerLost, peers_of
from playout._execution.play.watched_table import AskOneByOne, RetryPlan
from playout._execution.sockets import receive_descriptors
from playout._execution.task import Attempt, Task
from playout.errors import BotError, InputError


@dataclass(frozen=True)
class Order:
    """A task as one worker process gets it."""

    task: Task[Any]
    retry_plan: RetryPlan
    side: int  # whose process it is
    hosts: tuple[int, ...]  # by side, that in whose process it plays; links follow if they differ
    is_muted: bool  # it has printed more than is kept


class Reply(NamedTuple):
    outcome: object
    loaded: set[str]  # the keys of its bots
    memories: dict[str, Memory]  # by name
    printed: dict[str, bytes]  # by its programs, by name
    has_programs: bool  # which it ends when it is sent None in place of an order


class Abandoned:
    """The process of another side did not see the task through."""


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
    printed = Printed()
    with ProgramScope(printed.add, heartbeat.loading) as programs:
        while True:
            heartbeat.rest()
            order: Order | None = connection.recv()
            heartbeat.show(Phase.ENGINE)
            outcome = None
            if order is None:
                programs.close()
            else:
                settings = order.task.settings
                programs.load_limit = settings.load_limit
                programs.memory_limit = settings.memory_limit
                with kept_directory():
                    outcome = _obey(order, host, connection, scratch)
            heartbeat.rest()
            with contextlib.suppress(Exception):  # the bot may have closed or replaced it
                sys.stdout.flush()
            loaded, has_programs = set(host.loaded), bool(programs.open)
            connection.send(Reply(outcome, loaded, host.memories, printed.take(), has_programs))


def _obey(order: Order, host: Host, connection: Connection, scratch: Path) -> object:
    if order.is_muted:
        _print_to(os.open(os.devnull, os.O_WRONLY))
    if order.task.settings.is_run_elsewhere:
        os.chdir(scratch)
    peers = receive_descriptors(connection.fileno(), len(peers_of(order.side, order.hosts)))
    try:
        with Link(peers, order.side, order.hosts) if peers else contextlib.nullcontext() as link:
            return order.task.do(host, Attempt(order.retry_plan, link))
    except PeerLost:
        return Abandoned()
    except AskOneByOne as wish:
        return wish
    except (BotError, InputError) as error:
        return host.sendable(error)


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
