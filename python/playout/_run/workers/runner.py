"""Cuts the deals of pairings into jobs, and gets them done: here, or on an executor."""

from __future__ import annotations

import contextlib
import queue
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from numbers import Real
from typing import Self

from playout._base import _core, numbers
from playout._base.errors import InputError, InputTypeError, shown
from playout._bots.entrants import Entrant
from playout._model.game import Game
from playout._run.seatings import Pair, block_size
from playout._run.workers.heartbeat import Heartbeat
from playout._run.workers.host import Host
from playout._run.workers.interrupts import single_interrupts
from playout._run.workers.jobs import Job, JobResult, Played, RunSettings
from playout._run.workers.pool import WorkerPool
from playout._run.workers.supervise import supervise
from playout._run.workers.watched_table import RetryPlan

DEFAULT_LOAD_LIMIT = 30.0
DEFAULT_MAX_CRASHES = 20
UNKNOWN_WORKERS = 64  # assumed of an executor that does not say how many it has
MAX_STORED_GAMES = 2**18  # in a job that keeps a row for each
MAX_REMOTE_WORKERS = 100_000
MAX_SECONDS = 10**6


def settings_of(
    game: Game, seed: int, time_limit: object, load_limit: object, max_crashes: object
) -> RunSettings:
    per_move = _seconds(time_limit, "time_limit")
    loading = _seconds(load_limit, "load_limit") or (per_move and max(per_move, DEFAULT_LOAD_LIMIT))
    crashes = numbers.count(max_crashes, "max_crashes")
    return RunSettings(secrets.token_hex(8), game, seed, per_move, loading, crashes)


def _seconds(value: object, name: str) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number of seconds, not {shown(value)}")
    if not (value > 0 and value <= MAX_SECONDS):  # type: ignore[operator]
        raise InputError(
            f"{name} must be above 0 and at most {MAX_SECONDS:,} s, not {shown(value)}"
        )
    return float(value)


class Runner:
    def __init__(
        self,
        settings: RunSettings,
        entrants: Mapping[str, Entrant],
        workers: object,
        executor: object,
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise InputTypeError(
                f"executor must be a concurrent.futures.Executor, not {shown(executor)}; "
                "a Dask client gives one with get_executor()"
            )
        if workers is not None:
            most = _core.MAX_THREADS if executor is None else MAX_REMOTE_WORKERS
            workers = numbers.whole(workers, "workers", 0, most)
        self._is_inline = workers == 0
        if self._is_inline and (executor or settings.load_limit):
            raise InputError("workers=0 plays in this process, so without executor or time limit")
        self.settings = settings
        self.entrants = {
            key: one if self._is_inline else one.packed() for key, one in entrants.items()
        }
        self._given = executor
        self._workers: int = (
            workers or getattr(executor, "_max_workers", UNKNOWN_WORKERS)
            if executor
            else numbers.threads_or_all(workers or None)
        )
        self._own: ThreadPoolExecutor | None = None
        self._host = Host(Heartbeat(), self._workers)
        self._paces: dict[Pair, tuple[int, float]] = {}  # the blocks and seconds of its last job
        self._pending: dict[Future[JobResult], Job] = {}
        self._ending = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._ending.enter_context(single_interrupts())
        self._ending.callback(self._stop_jobs)
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def _stop_jobs(self) -> None:
        for future in self._pending:
            future.cancel()
        WorkerPool.shut_down(self.settings.run)
        if self._own:
            self._own.shutdown(wait=False)

    def job(self, pair: Pair, deals: range, replay: int | None = None, **flags: bool) -> Job:
        sides = self.entrants[pair[0]], self.entrants[pair[1]]
        return Job(self.settings, sides, deals, replay=replay, **flags)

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

        def jobs() -> Iterator[Job]:
            for pair, stretches in work.items():
                for deals in stretches:
                    while deals and is_wanted(pair):
                        size = min(most, self._size(self.job(pair, deals), total))
                        yield self.job(pair, deals[:size], None, **flags)
                        deals = deals[size:]

        return self.do(jobs())

    def _size(self, whole: Job, total: int) -> int:
        """Long enough to hide the cost of a job, and short enough to lose little with it."""
        is_here = self._is_done_here(whole)
        least = 16 * self._workers if is_here and whole.is_built_in else 1
        if whole.pair not in self._paces:
            size = max(least, 4)
        else:
            blocks, seconds = self._paces[whole.pair]
            wanted = 2.0 if is_here else 1.0 if self._given else 0.25
            size = max(least, int(blocks * min(64, wanted / max(seconds, 1e-9))))
        return size if is_here else min(size, -(-total // self._workers))

    def do(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, JobResult]]:
        """Gives each job with its result, as they end. Takes a job only when there is room."""
        ended: queue.SimpleQueue[Future[JobResult]] = queue.SimpleQueue()

        def collect(leave: int) -> Iterator[tuple[Job, JobResult]]:
            while len(self._pending) > leave or not ended.empty():
                future = ended.get()
                yield self._paced(self._pending.pop(future), future.result())

        for job in jobs:
            if self._is_done_here(job):
                yield self._paced(job, self._host.do(job, RetryPlan()))
                continue
            future = self._executor().submit(supervise, job)
            self._pending[future] = job
            future.add_done_callback(ended.put)
            yield from collect(leave=2 * self._workers - 1 if self._given else self._workers)
        yield from collect(leave=0)

    def _paced(self, job: Job, result: JobResult) -> tuple[Job, JobResult]:
        if isinstance(result, Played) and not job.is_trial:
            self._paces[job.pair] = len(job.deals), result.seconds
        return job, result

    def _is_done_here(self, job: Job) -> bool:
        return self._is_inline or (job.is_built_in and self._given is None)

    def _executor(self) -> Executor:
        if self._given is not None:
            return self._given
        if self._own is None:
            self._own = ThreadPoolExecutor(self._workers, "playout")
            WorkerPool.of(self.settings.run).prestart(min(self._workers, 4))
        return self._own
