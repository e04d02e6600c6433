"""Cuts the deals of tables into jobs, and gets them done: here, or on an executor."""

from __future__ import annotations

import math
import queue
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from playout._bots.entrants import Entrant
from playout._execution.host import Host
from playout._execution.play.seatings import Block, Names
from playout._execution.settings import RunSettings
from playout._execution.supervisor import supervise
from playout._execution.workers.heartbeat import Heartbeat
from playout._run.workers.dispatcher import Dispatcher, Pending
from playout._run.workers.jobs import Job, JobResult, Played
from playout.errors import InputError

MAX_STORED_GAMES = 2**18  # in a job that keeps a row for each
LONG_JOB = 2.0  # seconds


class _Pace(NamedTuple):
    blocks: int  # of a table's last job
    seconds: float
    shortest: float  # of all its jobs


class Runner(Dispatcher):
    def __init__(
        self,
        settings: RunSettings,
        entrants: Mapping[str, Entrant],
        workers: object,
        executor: object,
        out: Path | None = None,
    ) -> None:
        super().__init__(settings.run, workers, executor, out)
        if self.is_inline and (executor or settings.load_limit or settings.memory_limit):
            raise InputError(
                "workers=0 plays in this process, so without executor, time limit or memory limit"
            )
        self.settings = settings
        self.given = entrants
        self.entrants = {
            key: one if self.is_inline else one.packed() for key, one in entrants.items()
        }
        self._host = Host(Heartbeat(), self.workers)
        self._paces: dict[Names, _Pace] = {}

    def job(
        self, names: Names, block: Block, deals: range, replay: int | None = None, **flags: bool
    ) -> Job:
        sides = tuple(self.entrants[name] for name in names)
        return Job(self.settings, sides, block, deals, replay=replay, recheck=None, **flags)

    def play(
        self,
        block: Block,
        work: Mapping[Names, list[range]],
        is_wanted: Callable[[Names], bool] = lambda names: True,
        **flags: bool,
    ) -> Iterator[tuple[Job, JobResult]]:
        """Plays these deals of each table, in jobs whose size follows the pace of the last."""
        total = sum(len(deals) for stretches in work.values() for deals in stretches)
        most = MAX_STORED_GAMES // len(block) if flags.get("per_game") else total

        # Where there are few, a long job at the end would leave the other workers idle.
        seconds = LONG_JOB if len(work) > 16 * self.workers else 1.0 if self._given else 0.25

        def jobs() -> Iterator[Job]:
            for names, stretches in work.items():
                for deals in stretches:
                    while deals and is_wanted(names):
                        size = min(most, self._size(self.job(names, block, deals), total, seconds))
                        yield self.job(names, block, deals[:size], None, **flags)
                        deals = deals[size:]

        return self.do(jobs())

    def _size(self, whole: Job, total: int, wanted: float) -> int:
        """Long enough to hide the cost of a job, and short enough to lose little with it."""
        is_here = self._is_done_here(whole)
        least = 16 * self.workers if is_here and whole.is_built_in else 1
        if whole.names not in self._paces:
            size = max(least, 4)
        else:
            blocks, seconds, shortest = self._paces[whole.names]
            # Even a single deal costs an exchange between two processes for each of its turns.
            wanted = LONG_JOB if is_here else min(LONG_JOB, max(wanted, 20 * shortest))
            size = max(least, int(blocks * min(256, wanted / max(seconds, 1e-9))))
        return size if is_here else min(size, -(-total // self.workers))

    def do(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, JobResult]]:
        """Gives each job with its result, as they end. Takes a job only when there is room."""
        ended: queue.SimpleQueue[Pending[JobResult]] = queue.SimpleQueue()
        begun: dict[Pending[JobResult], Job] = {}

        def collect(leave: int) -> Iterator[tuple[Job, JobResult]]:
            while len(begun) > leave or not ended.empty():
                future = ended.get()
                yield self._paced(begun.pop(future), self.result(future))

        for job in jobs:
            if self._is_done_here(job):
                yield self._paced(job, self._host.do_alone(job))
                continue
            future = self.submit(supervise, job)
            begun[future] = job
            future.add_done_callback(ended.put)
            yield from collect(leave=2 * self.workers - 1 if self._given else self.workers)
        yield from collect(leave=0)

    def _paced(self, job: Job, result: JobResult) -> tuple[Job, JobResult]:
        if isinstance(result, Played) and not job.is_trial:
            last = self._paces.get(job.names)
            shortest = min(result.seconds, last.shortest if last else math.inf)
            self._paces[job.names] = _Pace(len(job.deals), result.seconds, shortest)
        return job, result

    def _is_done_here(self, job: Job) -> bool:
        return self.is_inline or (job.is_built_in and self._given is None)
