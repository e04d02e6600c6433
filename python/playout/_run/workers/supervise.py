"""The function that executors run: it sees a job through, whatever its bots do."""

import signal

from playout._run.workers.heartbeat import Heartbeat, Phase
from playout._run.workers.host import Host
from playout._run.workers.jobs import BotFailure, Job, JobResult, Replayed
from playout._run.workers.pool import WorkerPool
from playout._run.workers.process import ProcessEnd
from playout._run.workers.watched_table import Fault, RetryPlan

# How often a job is tried again as it was, when its process ends and no bot may be to blame.
RETRIES = 2


def supervise(job: Job) -> JobResult:
    retry_plan = RetryPlan()
    if job.is_built_in:
        return Host(Heartbeat()).do(job, retry_plan)
    pool = WorkerPool.of(job.settings.run)
    retry_plan.one_by_one = job.pair in pool.slow_in_bulk
    retries = RETRIES
    while True:
        with pool.worker() as worker:
            result = worker.do(job, retry_plan)
        if not isinstance(result, ProcessEnd):
            if retry_plan.one_by_one and not retry_plan.faults:
                pool.slow_in_bulk.add(job.pair)
            return result
        activity = result.activity
        is_from_outside = result.status in (-signal.SIGKILL, -signal.SIGTERM)
        if retries and (is_from_outside or activity.phase == Phase.ENGINE):
            retries -= 1
        elif activity.phase == Phase.ENGINE:
            raise ChildProcessError(
                f"a worker process keeps ending ({result.manner}) between the moves of "
                f"{job.pair[0]!r} and {job.pair[1]!r}"
            )
        elif activity.phase == Phase.LOADING:
            problem = _problem(result, job.settings.load_limit)
            return BotFailure(
                job.pair[activity.side], f"{problem} while loading", traceback=result.stack
            )
        elif job.replay is not None:
            return Replayed()
        elif activity.phase == Phase.MANY_MOVES:
            retry_plan.one_by_one = True
        else:
            retry_plan.faults[activity.game] = Fault(
                activity.side,
                "timeout" if result.status is None else "crash",
                _problem(result, job.settings.time_limit),
                result.stack,
            )
            if failure := _verdict(job, activity.side, retry_plan):
                return failure


def _problem(end: ProcessEnd, limit: float | None) -> str:
    if end.status is None:
        return f"took more than {limit:g} s"
    return f"ended its process ({end.manner})"


def _verdict(job: Job, side: int, retry_plan: RetryPlan) -> BotFailure | None:
    """Cuts a job short that has cost enough processes.

    How a run is cut into jobs depends on the clock, so crashes, which must count alike in every
    run, count here only in a trial, which is always the same job.
    """
    faults = {
        game: fault
        for game, fault in sorted(retry_plan.faults.items())
        if fault.side == side and (job.is_trial or fault.cause == "timeout")
    }
    if len(faults) < job.settings.max_crashes / (4 if job.is_trial else 1):
        return None
    forfeits = [job.forfeit(game, fault, str(fault.trace)) for game, fault in faults.items()]
    where = " of its trial" if job.is_trial else ""
    return BotFailure(job.pair[side], f"hung or crashed in {len(faults)} games{where}", forfeits)
