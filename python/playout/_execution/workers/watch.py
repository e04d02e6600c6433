"""Sees the processes of a job through one attempt at it, and stops one that passes a limit."""

from __future__ import annotations

import contextlib
import select
import socket
import time
from collections.abc import Mapping
from typing import TypeAlias

from playout._execution.play.watched_table import RetryPlan
from playout._execution.workers.endings import check_wanted
from playout._execution.workers.heartbeat import Phase
from playout._execution.workers.output import OnOutput
from playout._execution.workers.peer import peers_of
from playout._execution.workers.process import ProcessEnd, WorkerProcess
from playout._run.workers.jobs import Abandoned, BotFailure, Job, JobResult

Outcome: TypeAlias = JobResult | Abandoned | ProcessEnd

_MEMORY_PAUSE = 0.01


def attempt(
    job: Job,
    retry_plan: RetryPlan,
    hosts: tuple[int, ...],
    workers: Mapping[int, WorkerProcess],
    on_output: OnOutput,
) -> dict[int, Outcome]:
    """The workers are by the side that each hosts, and so is what came of them."""
    settings = job.settings
    pause = min(0.1, max(0.002, (settings.time_limit or 1) / 10))
    pause = min(pause, _MEMORY_PAUSE) if settings.memory_limit else pause
    events = select.poll()
    watches = {side: _Watch(job, side, one, events, on_output) for side, one in workers.items()}
    outcomes: dict[int, Outcome] = {}
    with contextlib.ExitStack() as stack:
        lines: dict[int, list[socket.socket]] = {side: [] for side in workers}
        for peer in peers_of(min(hosts), hosts):
            for side, end in zip((min(hosts), peer), socket.socketpair(), strict=True):
                lines[side].append(stack.enter_context(end))
        for side, worker in workers.items():
            worker.begin(job, retry_plan, side, hosts, [end.fileno() for end in lines[side]])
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
        self, job: Job, side: int, worker: WorkerProcess, events: select.poll, on_output: OnOutput
    ) -> None:
        self._settings = job.settings
        self._bot = job.sides[side]
        self._worker = worker
        self._events = events
        self._on_output = on_output
        self._descriptors = {worker.connection.fileno(), worker.output}
        for descriptor in self._descriptors:
            events.register(descriptor, select.POLLIN)
        self._activity = worker.heartbeat.read()
        self._waited = 0.0

    def hear(self, ready: set[int]) -> Outcome | None:
        worker = self._worker
        if worker.output in ready:
            self._pass_on_output()
        if worker.connection.fileno() not in ready:
            return None
        try:
            result: JobResult | Abandoned = worker.connection.recv()
        except (EOFError, OSError):
            return self._crash()
        if not isinstance(result, BotFailure) and not self._bot.is_built_in:
            worker.bots.add(self._bot.name)
        return self._over_memory() or result

    def look(self, pause: float) -> ProcessEnd | None:
        if not self._worker.is_alive:
            return self._crash()
        seen = self._worker.heartbeat.read()
        self._activity, self._waited = seen, self._waited + pause if seen == self._activity else 0.0
        settings = self._settings
        limit = settings.load_limit if seen.phase == Phase.LOADING else settings.time_limit
        if limit is not None and seen.is_running and self._waited >= limit:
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
        if limit is None or self._bot.is_built_in or self._worker.memory() <= limit:
            return None
        return self._worker.stop("memory", self._worker.heartbeat.read())

    def _pass_on_output(self) -> None:
        output = self._worker.output
        if printed := self._worker.read_output():
            self._on_output(self._bot.name, printed)
        elif printed is None and output in self._descriptors:
            self._descriptors.remove(output)
            self._events.unregister(output)
