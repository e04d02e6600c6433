"""The function that executors run: it sees a job through, whatever its bots do."""

import signal

from ._jobs import Host, Job, Outcome, Replayed, Unfit
from ._process import Crew, Death
from ._watch import Beacon, Fault, Lessons, Phase

# Deaths that may be no bot's doing, after which a job is tried again as it was.
PARDONS = 2


def supervise(job: Job) -> Outcome:
    lessons = Lessons()
    if job.is_built_in:
        return Host(Beacon()).do(job, lessons)
    crew = Crew.of(job.terms.run)
    lessons.one_by_one = job.pair in crew.slow_in_bulk
    pardons = PARDONS
    while True:
        with crew.worker() as worker:
            outcome = worker.do(job, lessons)
        if not isinstance(outcome, Death):
            if lessons.one_by_one and not lessons.faults:
                crew.slow_in_bulk.add(job.pair)
            return outcome
        mark = outcome.mark
        is_from_outside = outcome.status in (-signal.SIGKILL, -signal.SIGTERM)
        if pardons and (is_from_outside or mark.phase == Phase.ENGINE):
            pardons -= 1
        elif mark.phase == Phase.ENGINE:
            raise ChildProcessError(
                f"a worker process keeps ending ({outcome.manner}) between the moves of "
                f"{job.pair[0]!r} and {job.pair[1]!r}"
            )
        elif mark.phase == Phase.LOADING:
            deed = _deed(outcome, job.terms.load_limit)
            return Unfit(job.pair[mark.side], f"{deed} while loading", traceback=outcome.stack)
        elif job.replay is not None:
            return Replayed()
        elif mark.phase == Phase.MANY_MOVES:
            lessons.one_by_one = True
        else:
            lessons.faults[mark.game] = Fault(
                mark.side,
                "timeout" if outcome.status is None else "crash",
                _deed(outcome, job.terms.time_limit),
                outcome.stack,
            )
            if unfit := _verdict(job, mark.side, lessons):
                return unfit


def _deed(death: Death, limit: float | None) -> str:
    if death.status is None:
        return f"took more than {limit:g} s"
    return f"ended its process ({death.manner})"


def _verdict(job: Job, side: int, lessons: Lessons) -> Unfit | None:
    """Cuts a job short that has cost enough processes.

    How a run is cut into jobs depends on the clock, so crashes, which must count alike in every
    run, count here only in a trial, which is always the same job.
    """
    faults = {
        game: fault
        for game, fault in sorted(lessons.faults.items())
        if fault.side == side and (job.is_trial or fault.cause == "timeout")
    }
    if len(faults) < job.terms.max_crashes / (4 if job.is_trial else 1):
        return None
    forfeits = [job.forfeit(game, fault, str(fault.trace)) for game, fault in faults.items()]
    where = " of its trial" if job.is_trial else ""
    return Unfit(job.pair[side], f"hung or crashed in {len(faults)} games{where}", forfeits)
