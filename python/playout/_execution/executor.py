"""Gets the tasks of a run done: in this process, in workers, or on the user's executor."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, Self, TypeVar

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._bots.programs.scope import ProgramScope
from playout._bots.ref import BotRef
from playout._execution.endings import end_elsewhere
from playout._execution.host import Host
from playout._execution.interrupts import single_interrupts
from playout._execution.output import Output
from playout._execution.own_rules import usable_threads
from playout._execution.pacer import Measured, Pacer
from playout._execution.play.restarts import RunNeeds
from playout._execution.settings import RunSettings
from playout._execution.supervisor import supervise
from playout._execution.task import Attempt, DealsTask, Task
from playout._execution.workers.pool import POOL
from playout.errors import InputError, InputTypeError

UNKNOWN_WORKERS = 64  # assumed of an executor that does not say how many it has
MAX_REMOTE_WORKERS = 100_000

_Task = TypeVar("_Task", bound=Task[Any])
_DealsTask = TypeVar("_DealsTask", bound=DealsTask[Any])


def checked_workers(workers: object, executor: object) -> int | None:
    if executor is not None and not isinstance(executor, Executor):
        raise InputTypeError(
            f"executor must be a concurrent.futures.Executor, not {shown(executor)}; "
            "a Dask client gives one with get_executor()"
        )
    if workers is None:
        return None
    most = _core.MAX_THREADS if executor is None else MAX_REMOTE_WORKERS
    return numbers.whole(workers, "workers", 0, most)


class TaskExecutor:
    """Use it in a `with`. `workers=0` does all in this process, on `threads` threads."""

    def __init__(
        self,
        settings: RunSettings,
        bots: Iterable[BotRef],
        workers: object,
        executor: object,
        threads: int | None = None,
    ) -> None:
        workers = checked_workers(workers, executor)
        self.is_inline = workers == 0
        if self.is_inline and (executor or settings.load_limit or settings.memory_limit):
            raise InputError(
                "workers=0 plays in this process, so without executor, time limit or memory limit"
            )
        self.workers: int = (
            workers or getattr(executor, "_max_workers", UNKNOWN_WORKERS)
            if executor
            else numbers.threads_or_all(workers or threads)
        )
        self.settings = settings
        self.output = Output()
        distinct = {} if self.is_inline else {one.key: one for one in bots}
        self.packed = {key: one.packed() for key, one in distinct.items()}
        self._host = Host(threads=usable_threads(settings.game, self.workers))
        self.needs = RunNeeds()
        for name, care in self.needs.by_bot.items():
            self._host.memories[name].needs = care
        self._given = executor if isinstance(executor, Executor) else None
        self._own = ThreadPoolExecutor(self.workers, "playout")  # it has no threads until used
        self._pending: set[Future[Any]] = set()
        self._pacers: dict[tuple[str, ...], Pacer] = {}
        self._ending = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._ending.enter_context(single_interrupts())
        self._ending.enter_context(ProgramScope())
        self._ending.callback(self._stop)
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def with_settings(self, **changes: Any) -> Self:
        """For other games of the same run. It shares this one's bots and workers, and its end."""
        twin = copy.copy(self)
        twin.settings = dataclasses.replace(self.settings, **changes)
        return twin

    def play(
        self,
        wholes: Sequence[_DealsTask],
        *,
        in_order: bool = False,
        is_wanted: Callable[[_DealsTask], bool] = lambda task: True,
    ) -> Iterator[tuple[_DealsTask, Any]]:
        """As `run`, but cuts each task into smaller ones, whose size follows their pace."""
        share = -(-sum(len(one.deals) for one in wholes) // self.workers)
        is_many = len(wholes) > 16 * self.workers

        def tasks() -> Iterator[_DealsTask]:
            for whole in wholes:
                deals = whole.deals
                while deals and is_wanted(whole):
                    size = self._size(whole, share, is_many)
                    yield dataclasses.replace(whole, deals=deals[:size])
                    deals = deals[size:]

        for task, outcome in self.run(tasks(), in_order=in_order):
            if isinstance(outcome, Measured):
                self._pacer(task).note(len(task.deals), outcome)
            yield task, outcome

    def run(self, tasks: Iterable[_Task], *, in_order: bool = False) -> Iterator[tuple[_Task, Any]]:
        """Gives each task with what came of it, as they end or else `in_order`, in which the same
        failure is raised however many workers there are. Takes a task only when there is room."""
        ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        begun: dict[Future[Any], _Task] = {}
        # Those that wait hide the way to a remote worker, or a slow task at the head of the line.
        room = (
            self.workers * (4 if in_order else 2) if self._given or in_order else self.workers + 1
        )

        def collect(leave: int) -> Iterator[tuple[_Task, Any]]:
            while len(begun) > leave or not ended.empty():
                future = next(iter(begun)) if in_order else ended.get()
                yield begun.pop(future), self._outcome(future)

        for task in tasks:
            if self._is_done_here(task):
                outcome = task.do(self._host, Attempt())
                self.needs.note(self._host.memories.items())
                yield task, outcome
                continue
            begun[future := self._submit(task)] = task
            if not in_order:
                future.add_done_callback(ended.put)
            yield from collect(leave=room - 1)
        yield from collect(leave=0)

    def _is_done_here(self, task: Task[Any]) -> bool:
        return self.is_inline or (task.prefers_caller and task.is_built_in and not self._given)

    def _pacer(self, task: DealsTask[Any]) -> Pacer:
        return self._pacers.setdefault((type(task).__name__, *task.names), Pacer(task.first_deals))

    def _size(self, whole: DealsTask[Any], share: int, is_many: bool) -> int:
        if self._is_done_here(whole):
            per_thread = 1 if self.settings.clock else whole.deals_per_thread
            least = per_thread * self._host.threads * whole.is_built_in
            return max(least, self._pacer(whole).deals_for(whole.longest, whole.longest))
        # Where there are few, a long task at the end would leave the other workers idle.
        seconds = whole.longest if is_many else 1.0 if self._given else 0.25
        return min(share, self._pacer(whole).deals_for(seconds, whole.longest))

    def _submit(self, task: Task[Any]) -> Future[Any]:
        sent = dataclasses.replace(task, bots=tuple(map(self._as_sent, task.bots)))
        if self._given:
            future = self._given.submit(supervise, sent)
        else:
            if task.runs_users_code:
                POOL.prepare(self.settings.run, is_local=True)  # in the caller's directory
            future = self._own.submit(supervise, sent, self.output.add)
        self._pending.add(future)
        return future

    def _as_sent(self, bot: BotRef) -> BotRef:
        if bot.is_built_in:
            return bot
        needs = self.needs.by_bot[bot.name]
        return dataclasses.replace(bot, bot=self.packed[bot.key].bot, needs=needs)

    def _outcome(self, future: Future[Any]) -> Any:
        outcome, printed, memories = future.result()
        self._pending.remove(future)
        for bot, output in printed.items():
            self.output.add(bot, output)
        self.needs.note(memories)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _stop(self) -> None:
        running = [future for future in self._pending if not future.cancel()]
        POOL.end(self.settings.run)
        if self._given and self._pending:
            end_elsewhere(self.settings.run, self._given, running)
        self._own.shutdown(wait=False)
        self.output.close()
