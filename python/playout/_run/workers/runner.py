"""Cuts the deals of pairings into jobs, and gets them done: here, or on an executor."""

from __future__ import annotations

import contextlib
import math
import queue
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from playout._base import _core, numbers
from playout._base.errors import InputError, InputTypeError, shown
from playout._bots.entrants import Entrant
from playout._run.seatings import Pair, block_size
from playout._run.workers.endings import end_elsewhere
from playout._run.workers.heartbeat import Heartbeat
from playout._run.workers.host import Host
from playout._run.workers.interrupts import single_interrupts
from playout._run.workers.jobs import Job, JobResult, Played
from playout._run.workers.output import Output
from playout._run.workers.pool import POOL
from playout._run.workers.settings import RunSettings
from playout._run.workers.supervise import supervise

UNKNOWN_WORKERS = 64  # assumed of an executor that does not say how many it has
MAX_STORED_GAMES = 2**18  # in a job that keeps a row for each
MAX_REMOTE_WORKERS = 100_000
LONG_JOB = 2.0  # seconds

_Pending: TypeAlias = Future[tuple[JobResult, dict[str, bytes]]]


class _Pace(NamedTuple):
    blocks: int  # of a pair's last job
    seconds: float
    shortest: float  # of all its jobs


class Runner:
    def __init__(
        self,
        settings: RunSettings,
        entrants: Mapping[str, Entrant],
        workers: object,
        executor: object,
        out: Path | None = None,
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise InputTypeError(
                f"executor must be a concurrent.futures.Executor, not {shown(executor)}; "
                "a Dask client gives one with get_executor()"
            )
        if workers is not None:
            most = _core.MAX_THREADS if executor is None else MAX_REMOTE_WORKERS
            workers = numbers.whole(workers, "workers", 0, most)
        self.is_inline = workers == 0
        if self.is_inline and (executor or settings.load_limit or settings.memory_limit):
            raise InputError(
                "workers=0 plays in this process, so without executor, time limit or memory limit"
            )
        self.settings = settings
        self.given = entrants
        self.entrants = {
            key: one if self.is_inline else one.packed() for key, one in entrants.items()
        }
        self._given = executor
        self._workers: int = (
            workers or getattr(executor, "_max_workers", UNKNOWN_WORKERS)
            if executor
            else numbers.threads_or_all(workers or None)
        )
        self._own: ThreadPoolExecutor | None = None
        self._host = Host(Heartbeat(), self._workers)
        self._paces: dict[Pair, _Pace] = {}
        self._pending: dict[_Pending, Job] = {}
        self._output = Output(out)
        self._ending = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._ending.enter_context(single_interrupts())
        self._ending.callback(self._stop_jobs)
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def _stop_jobs(self) -> None:
        running = [future for future in self._pending if not future.cancel()]
        POOL.end(self.settings.run)
        if self._given and self._pending:
            end_elsewhere(self.settings.run, self._given, running)
        if self._own:
            self._own.shutdown(wait=False)
        self._output.close()

    def job(self, pair: Pair, deals: range, replay: int | None = None, **flags: bool) -> Job:
        sides = self.entrants[pair[0]], self.entrants[pair[1]]
        return Job(self.settings, sides, deals, replay=replay, recheck=None, **flags)

    def play(
        self,
        work: Mapping[Pair, list[range]],
        is_wanted: Callable[[Pair], bool] = lambda pair: True,
        **flags: bool,
    ) -> Iterator[tuple[Job, JobResult]]:
        """Plays these deals of each pair, in jobs whose size follows the pace of the last."""
        total = sum(len(deals) for stretches in work.values() for deals in stretches)
        most = (
            MAX_STORED_GAMES // block_size(self.settings.game) if flags.get("per_game") else total
        )

        # Where there are few, a long job at the end would leave the other workers idle.
        seconds = LONG_JOB if len(work) > 16 * self._workers else 1.0 if self._given else 0.25

        def jobs() -> Iterator[Job]:
            for pair, stretches in work.items():
                for deals in stretches:
                    while deals and is_wanted(pair):
                        size = min(most, self._size(self.job(pair, deals), total, seconds))
                        yield self.job(pair, deals[:size], None, **flags)
                        deals = deals[size:]

        return self.do(jobs())

    def _size(self, whole: Job, total: int, wanted: float) -> int:
        """Long enough to hide the cost of a job, and short enough to lose little with it."""
        is_here = self._is_done_here(whole)
        least = 16 * self._workers if is_here and whole.is_built_in else 1
        if whole.pair not in self._paces:
            size = max(least, 4)
        else:
            blocks, seconds, shortest = self._paces[whole.pair]
            # Even a single deal costs an exchange between two processes for each of its turns.
            wanted = LONG_JOB if is_here else min(LONG_JOB, max(wanted, 20 * shortest))
            size = max(least, int(blocks * min(256, wanted / max(seconds, 1e-9))))
        return size if is_here else min(size, -(-total // self._workers))

    def do(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, JobResult]]:
        """Gives each job with its result, as they end. Takes a job only when there is room."""
        ended: queue.SimpleQueue[_Pending] = queue.SimpleQueue()

        def collect(leave: int) -> Iterator[tuple[Job, JobResult]]:
            while len(self._pending) > leave or not ended.empty():
                future = ended.get()
                result, printed = future.result()
                for bot, output in printed.items():
                    self._output.add(bot, output)
                yield self._paced(self._pending.pop(future), result)

        for job in jobs:
            if self._is_done_here(job):
                yield self._paced(job, self._host.do_alone(job))
                continue
            on_output = None if self._given else self._output.add
            future = self._executor().submit(supervise, job, on_output)
            self._pending[future] = job
            future.add_done_callback(ended.put)
            yield from collect(leave=2 * self._workers - 1 if self._given else self._workers)
        yield from collect(leave=0)

    def _paced(self, job: Job, result: JobResult) -> tuple[Job, JobResult]:
        if isinstance(result, Played) and not job.is_trial:
            last = self._paces.get(job.pair)
            shortest = min(result.seconds, last.shortest if last else math.inf)
            self._paces[job.pair] = _Pace(len(job.deals), result.seconds, shortest)
        return job, result

    def _is_done_here(self, job: Job) -> bool:
        return self.is_inline or (job.is_built_in and self._given is None)

    def _executor(self) -> Executor:
        if self._given is not None:
            return self._given
        if self._own is None:
            self._own = ThreadPoolExecutor(self._workers, "playout")
            POOL.prepare(self.settings.run)
        return self._own
