"""The function that executors run: it sees a job through, whatever its bots do."""

import dataclasses
import signal
from collections.abc import Mapping

from playout._base.text import size_text
from playout._run.scripts import Rechecked
from playout._run.tally import how_stopped
from playout._run.workers.endings import check_wanted
from playout._run.workers.heartbeat import Heartbeat, Phase
from playout._run.workers.host import Host
from playout._run.workers.jobs import (
    Abandoned,
    BotFailure,
    Job,
    JobResult,
    Played,
    Replayed,
)
from playout._run.workers.output import OnOutput, Printed
from playout._run.workers.pool import POOL
from playout._run.workers.process import ProcessEnd
from playout._run.workers.settings import RunSettings
from playout._run.workers.watch import Outcome, attempt
from playout._run.workers.watched_table import Fault, RetryPlan

# How often a job is tried again as it was, when its process ends and no move may be to blame.
RETRIES = 2


def supervise(job: Job, on_output: OnOutput | None = None) -> tuple[JobResult, dict[str, bytes]]:
    """Gives what each bot has printed as well, unless that has gone to `on_output`."""
    if job.is_built_in:
        host = Host(Heartbeat(), poll=lambda: check_wanted(job.settings.run))
        return host.do_alone(job), {}
    is_repeat = job.recheck is not None or job.replay is not None
    printed = Printed()
    result = _in_workers(job, (lambda *_: None) if is_repeat else on_output or printed.add)
    return result, printed.by_bot


def _hosted_sides(job: Job) -> list[int]:
    """A built-in bot plays in its opponent's process, unless that process's memory is counted."""
    if job.settings.memory_limit and job.recheck is None:
        return [0, 1]
    return [side for side, one in enumerate(job.sides) if not one.is_built_in]


def _in_workers(job: Job, on_output: OnOutput) -> JobResult:
    run, sides = job.settings.run, _hosted_sides(job)
    slow_in_bulk = POOL.prepare(run).slow_in_bulk
    retry_plan = RetryPlan(one_by_one={side for side in sides if job.pair[side] in slow_in_bulk})
    retries = RETRIES
    while True:
        is_new = job.recheck is not None and job.recheck.in_new_process
        with POOL.workers(run, [job.sides[side] for side in sides], new=is_new) as workers:
            outcomes = attempt(job, retry_plan, dict(zip(sides, workers, strict=True)), on_output)
        ends = {side: one for side, one in outcomes.items() if isinstance(one, ProcessEnd)}
        if not ends:
            at_fault = {fault.side for fault in retry_plan.faults.values()}
            slow_in_bulk.update(job.pair[side] for side in retry_plan.one_by_one - at_fault)
            result = _joined(job, outcomes)
            hosted = [job.pair[side] for side in sides]
            if not isinstance(result, BotFailure) or result.bot in hosted:
                return result
            sides = [0, 1]  # a built-in bot may have failed by what its opponent did to the process
            continue
        side, end = next(iter(ends.items()))
        if retries and _may_be_no_fault(end):
            retries -= 1
        elif verdict := _blame(job, side, end, retry_plan):
            return verdict


def _may_be_no_fault(end: ProcessEnd) -> bool:
    if end.cause != "crash":
        return end.activity.phase == Phase.ENGINE
    return not end.activity.is_running or end.status in (-signal.SIGKILL, -signal.SIGTERM)


def _joined(job: Job, outcomes: Mapping[int, Outcome]) -> JobResult:
    """Each process knows the totals, and its own bot's part."""
    first, second = outcomes[min(outcomes)], outcomes[max(outcomes)]
    for outcome in first, second:
        if isinstance(outcome, BotFailure):
            return outcome
    if isinstance(first, Played) and isinstance(second, Played):
        own = second.tally.sides[1]
        other = dataclasses.replace(
            first.tally.sides[1],
            causes=own.causes,
            forfeits=own.forfeits,
            seconds=own.seconds,
            moves=own.moves,
        )
        first.tally.sides = first.tally.sides[0], other
        return first
    if isinstance(first, Replayed) and isinstance(second, Replayed) and second.record:
        seconds, moves = [first.seconds[0], second.seconds[1]], [first.moves[0], second.moves[1]]
        return Replayed(first.record, seconds, moves)
    if isinstance(first, Rechecked):
        return first
    if job.replay is not None:
        return Replayed()
    assert Abandoned() in (first, second)
    raise ChildProcessError(f"the processes of {job.pair[0]!r} and {job.pair[1]!r} lost touch")


def _blame(job: Job, side: int, end: ProcessEnd, retry_plan: RetryPlan) -> JobResult | None:
    """Gives the job's result, or else changes the plan so that the next attempt gets further."""
    name, activity = job.pair[side], end.activity
    problem = _problem(end, job.settings)
    if job.sides[side].is_built_in:
        raise ChildProcessError(f"the process of {name!r} keeps ending ({end.manner})")
    if activity.phase == Phase.ENGINE or (end.cause == "crash" and not activity.is_running):
        return BotFailure(name, f"{problem} between its moves, and again when it was started anew")
    if activity.phase == Phase.LOADING:
        return BotFailure(name, f"{problem} while loading", traceback=end.stack)
    if job.recheck is not None:
        return Rechecked("differs" if end.cause == "crash" else "unknown")
    if job.replay is not None:
        return Replayed()
    if activity.phase == Phase.MANY_MOVES:
        retry_plan.one_by_one.add(side)
        return None
    retry_plan.faults[activity.game] = Fault(side, end.cause, problem, end.stack)
    return _verdict(job, side, retry_plan)


def _problem(end: ProcessEnd, settings: RunSettings) -> str:
    if end.cause == "crash":
        return f"ended its process ({end.manner})"
    if end.cause == "memory":
        return f"took more than {size_text(settings.memory_limit or 0)} of memory"
    limit = settings.load_limit if end.activity.phase == Phase.LOADING else settings.time_limit
    return f"took more than {limit:g} s"


def _verdict(job: Job, side: int, retry_plan: RetryPlan) -> BotFailure | None:
    """Cuts a job short that has cost enough processes.

    How a run is cut into jobs depends on the clock, so crashes, which must count alike in every
    run, count here only in a trial, which is always the same job.
    """
    faults = {
        game: fault
        for game, fault in sorted(retry_plan.faults.items())
        if fault.side == side and (job.is_trial or fault.cause != "crash")
    }
    if len(faults) < job.settings.max_crashes / (4 if job.is_trial else 1):
        return None
    forfeits = [job.forfeit(game, fault, str(fault.trace)) for game, fault in faults.items()]
    reason = f"{how_stopped(one.cause for one in forfeits)} in {len(faults)} games"
    return BotFailure(job.pair[side], reason + " of its trial" * job.is_trial, forfeits)
