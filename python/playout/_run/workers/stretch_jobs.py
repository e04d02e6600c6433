"""One stretch of `simulate`, `collect` or `tune`, as a job for an executor.

Python bots play in a worker process, all in the same one, as they would in the caller's. They stay
out of the executor's own process, since their modules would take the place of others there.
"""

from __future__ import annotations

import dataclasses
import select
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from playout._base.messages import described, users_traceback
from playout._bots.entrants import Entrant
from playout._execution.host import Host
from playout._execution.play.simulation import Simulation, Stretch
from playout._execution.workers.endings import check_wanted
from playout._execution.workers.heartbeat import Heartbeat
from playout._execution.workers.output import OnOutput, Printed
from playout._execution.workers.pool import POOL
from playout._execution.workers.process import ProcessEnd, WorkerProcess
from playout.errors import BotError, InputError

ATTEMPTS = 2  # a process may have been killed by no fault of a bot's


@dataclass(frozen=True)
class StretchJob:
    run: str
    plan: Simulation
    seated: tuple[Entrant, ...]
    deals: range
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # new ones, by bot

    @property
    def python_bots(self) -> str:
        return ", ".join(dict.fromkeys(one.name for one in self.seated if not one.is_built_in))

    def play(self, host: Host) -> Stretch | Exception:
        """An error is returned, so that executors neither log it nor try again."""
        try:
            seated = [
                host.player(one, self.plan.game, self.options.get(one.name)) for one in self.seated
            ]
        except (BotError, InputError) as error:
            return _with_traceback(error)
        except (Exception, SystemExit) as error:
            failure = BotError(f"{self.python_bots} failed to load: {described(error)}")
            failure.__cause__ = error
            return _with_traceback(failure)
        try:
            return self.plan.play(seated, self.deals, 1, host.progress)
        except (BotError, InputError) as error:
            return _with_traceback(error)


def _with_traceback(error: Exception) -> Exception:
    """Its cause does not travel with it."""
    if error.__cause__ is not None:
        error.add_note(users_traceback(error.__cause__).rstrip())
    return error


def play_stretch(
    job: StretchJob, on_output: OnOutput | None = None
) -> tuple[Stretch | Exception, dict[str, bytes]]:
    """Gives what the bots have printed as well, unless that has gone to `on_output`."""
    if not job.python_bots:
        return job.play(Host(Heartbeat(), poll=lambda: check_wanted(job.run))), {}
    printed = Printed()
    for _ in range(ATTEMPTS):
        # No bot has an empty name, so this process is not taken for the jobs of one bot.
        with POOL.workers(job.run, [Entrant("", b"")]) as (worker,):
            outcome = _attempt(job, worker, on_output or printed.add)
        if not isinstance(outcome, ProcessEnd):
            break
    return _crash(job, outcome) if isinstance(outcome, ProcessEnd) else outcome, printed.by_bot


def _crash(job: StretchJob, end: ProcessEnd) -> BotError:
    error = BotError(
        f"the process of {job.python_bots} ended ({end.manner}) in one of the games "
        f"{job.deals[0]:,} to {job.deals[-1]:,} of seed {job.plan.seed}",
        seed=job.plan.seed,
    )
    error.add_note(end.stack.rstrip())
    return error


def _attempt(
    job: StretchJob, worker: WorkerProcess, on_output: OnOutput
) -> Stretch | Exception | ProcessEnd:
    seated = tuple(one.by_name() if one.name in worker.bots else one for one in job.seated)
    worker.send(dataclasses.replace(job, seated=seated))
    events = select.poll()
    for descriptor in worker.connection.fileno(), worker.output:
        events.register(descriptor, select.POLLIN)
    is_printing = True
    while True:
        ready = dict(events.poll(100))
        check_wanted(job.run)
        if printed := worker.read_output():
            on_output(job.python_bots, printed)
        elif printed is None and is_printing:
            is_printing = False
            events.unregister(worker.output)
        if worker.connection.fileno() in ready:
            return _answer_of(worker, job)
        if not worker.is_alive:
            return worker.crash()


def _answer_of(worker: WorkerProcess, job: StretchJob) -> Stretch | Exception | ProcessEnd:
    try:
        answer: Stretch | Exception = worker.connection.recv()
    except (EOFError, OSError):
        return worker.crash()
    if isinstance(answer, Stretch):
        worker.bots.update(one.name for one in job.seated if not one.is_built_in)
    return answer
