"""The function that executors run: it sees a job through, whatever its bots do."""

import signal
from collections.abc import Sequence

from playout._base.text import size_text
from playout._execution.host import Host
from playout._execution.play.scripts import Rechecked
from playout._execution.play.tally import how_stopped
from playout._execution.play.watched_table import Fault, RetryPlan
from playout._execution.settings import RunSettings
from playout._execution.workers.endings import check_wanted
from playout._execution.workers.heartbeat import Heartbeat, Phase
from playout._execution.workers.output import OnOutput, Printed
from playout._execution.workers.pool import POOL
from playout._execution.workers.process import ProcessEnd
from playout._execution.workers.watch import Outcome, attempt
from playout._run.workers.jobs import (
    Abandoned,
    BotFailure,
    Job,
    JobResult,
    Played,
    Replayed,
)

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


def _hosts(job: Job, is_apart: bool) -> tuple[int, ...]:
    """Built-in bots play in the process of the first Python bot, or apart in one of their own."""
    is_built_in = [one.is_built_in for one in job.sides]
    shared = is_built_in.index(is_apart and any(is_built_in))
    return tuple(shared if one else side for side, one in enumerate(is_built_in))


def _in_workers(job: Job, on_output: OnOutput) -> JobResult:
    run, names = job.settings.run, job.names
    hosts = _hosts(job, is_apart=bool(job.settings.memory_limit) and job.recheck is None)
    slow_in_bulk = POOL.prepare(run, job.settings.idle_processes).slow_in_bulk
    retry_plan = RetryPlan(one_by_one={side for side in hosts if names[side] in slow_in_bulk})
    retries = RETRIES
    while True:
        is_new = job.recheck is not None and job.recheck.in_new_process
        sides = sorted(set(hosts))
        with POOL.workers(run, [job.sides[side] for side in sides], new=is_new) as workers:
            by_side = dict(zip(sides, workers, strict=True))
            outcomes = attempt(job, retry_plan, hosts, by_side, on_output)
        ends = {side: one for side, one in outcomes.items() if isinstance(one, ProcessEnd)}
        if not ends:
            at_fault = {fault.side for fault in retry_plan.faults.values()}
            slow_in_bulk.update(names[side] for side in retry_plan.one_by_one - at_fault)
            result = _joined(job, [outcomes[host] for host in hosts])
            is_guest = isinstance(result, BotFailure) and result.bot not in [
                names[at] for at in sides
            ]
            if not is_guest or hosts == _hosts(job, is_apart=True):
                return result
            # A built-in bot may have failed by what a Python bot did to the process.
            hosts = _hosts(job, is_apart=True)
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


def _joined(job: Job, outcomes: Sequence[Outcome]) -> JobResult:
    """From the process of each side. All know the totals, and each its own bots' part."""
    for outcome in outcomes:
        if isinstance(outcome, BotFailure | Rechecked):
            return outcome
    played = [one for one in outcomes if isinstance(one, Played)]
    if len(played) == len(outcomes):
        for place, side in enumerate(played[0].tally.sides):
            own = played[place].tally.sides[place]
            side.causes, side.forfeits = own.causes, own.forfeits
            side.seconds, side.moves = own.seconds, own.moves
        return played[0]
    replays = [one for one in outcomes if isinstance(one, Replayed) and one.record]
    if len(replays) == len(outcomes):
        seconds = [one.seconds[side] for side, one in enumerate(replays)]
        moves = [one.moves[side] for side, one in enumerate(replays)]
        return Replayed(replays[0].record, seconds, moves)
    if job.replay is not None:
        return Replayed()
    assert Abandoned() in outcomes
    raise ChildProcessError(f"the processes of {' and '.join(map(repr, job.names))} lost touch")


def _blame(job: Job, side: int, end: ProcessEnd, retry_plan: RetryPlan) -> JobResult | None:
    """Gives the job's result, or else changes the plan so that the next attempt gets further."""
    name, activity = job.names[side], end.activity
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
    return BotFailure(job.names[side], reason + " of its trial" * job.is_trial, forfeits)
