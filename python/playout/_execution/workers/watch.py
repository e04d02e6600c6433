"""Sees the processes of a task through one attempt at it, and stops one that passes a limit."""

from __future__ import annotations

import contextlib
import select
import socket
import time
from collections.abc import Mapping
from typing import Any

from playout._execution.endings import check_wanted
from playout._execution.heartbeat import Phase, ProcessEnd
from playout._execution.output import OnOutput
from playout._execution.peer import peers_of
from playout._execution.play.watched_table import RetryPlan
from playout._execution.settings import RunSettings
from playout._execution.sockets import socket_pair
from playout._execution.task import Task, python_bots
from playout._execution.workers.process import WorkerProcess

_MEMORY_PAUSE = 0.01
# A worker times its moves exactly. It is stopped only for one that is still not over by then.
_GRACE = 0.1


def attempt(
    task: Task[Any],
    retry_plan: RetryPlan,
    hosts: tuple[int, ...],
    workers: Mapping[int, WorkerProcess],
    on_output: OnOutput,
) -> dict[int, object]:
    """The workers are by the side that each hosts, and so is what came of them."""
    settings = task.settings
    pause = min(0.1, max(0.002, (settings.limit_in(Phase.ONE_MOVE) or 1) / 10))
    pause = min(pause, _MEMORY_PAUSE) if settings.memory_limit else pause
    events = select.poll()
    watches = {}
    for side, worker in workers.items():
        here = [one for one, at in zip(task.bots, hosts, strict=True) if at == side]
        bots = python_bots([one for one in here if not one.is_program])
        watches[side] = _Watch(settings, bots, worker, events, on_output)
    outcomes: dict[int, object] = {}
    with contextlib.ExitStack() as stack:
        lines: dict[int, list[socket.socket]] = {side: [] for side in workers}
        for peer in peers_of(min(hosts), hosts):
            for side, end in zip((min(hosts), peer), socket_pair(), strict=True):
                lines[side].append(stack.enter_context(end))
        for side, worker in workers.items():
            worker.begin(task, retry_plan, side, hosts, [end.fileno() for end in lines[side]])
        last_look = time.monotonic()
        while watches:
            ready = {descriptor for descriptor, _ in events.poll(pause * 1000)}
            if is_due := time.monotonic() - last_look >= pause:
                last_look = time.monotonic()
                check_wanted(settings.run)
            for side, watch in list(watches.items()):
                # Counts pauses, not the clock, so that a machine's sleep is no bot's fault.
                outcome = watch.hear(ready) or (watch.look(pause) if is_due else None)
                if outcome is not None:
                    outcomes[side] = outcome
                    watches.pop(side).end()
                for end in lines[side] if isinstance(outcome, ProcessEnd) else ():
                    with contextlib.suppress(OSError):
                        end.shutdown(socket.SHUT_RDWR)
    return dict(sorted(outcomes.items()))


class _Watch:
    def __init__(
        self,
        settings: RunSettings,
        bots: str,
        worker: WorkerProcess,
        events: select.poll,
        on_output: OnOutput,
    ) -> None:
        self._settings = settings
        self._bots = bots  # the names of its Python bots
        self._worker = worker
        self._events = events
        self._on_output = on_output
        self._descriptors = {worker.connection.fileno(), worker.output}
        for descriptor in self._descriptors:
            events.register(descriptor, select.POLLIN)
        self._activity = worker.heartbeat.read()
        self._waited = 0.0

    def hear(self, ready: set[int]) -> object:
        worker = self._worker
        if worker.output in ready:
            self._pass_on_output()
        if worker.connection.fileno() not in ready:
            return None
        try:
            outcome = worker.receive(self._on_output)
        except (EOFError, OSError):
            return self._crash()
        return self._over_memory() or outcome

    def look(self, pause: float) -> ProcessEnd | None:
        if not self._worker.is_alive:
            return self._crash()
        seen = self._worker.heartbeat.read()
        self._activity, self._waited = seen, self._waited + pause if seen == self._activity else 0.0
        limit = self._settings.limit_in(seen.phase)
        if self._bots and limit and seen.is_running and self._waited >= limit + _GRACE:
            return self._worker.stop("timeout", seen)
        return self._over_memory()

    def end(self) -> None:
        self._pass_on_output()
        for descriptor in self._descriptors:
            self._events.unregister(descriptor)

    def _crash(self) -> ProcessEnd:
        check_wanted(self._settings.run)
        return self._worker.crash()

    def _over_memory(self) -> ProcessEnd | None:
        limit = self._settings.memory_limit
        if limit is None or not self._bots or self._worker.memory() <= limit:
            return None
        return self._worker.stop("memory", self._worker.heartbeat.read())

    def _pass_on_output(self) -> None:
        output = self._worker.output
        if printed := self._worker.read_output():
            self._on_output(self._bots or "built-in bots", printed)
        elif printed is None and output in self._descriptors:
            self._descriptors.remove(output)
            self._events.unregister(output)
