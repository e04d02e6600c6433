"""The function that executors run: it sees a task through, whatever its bots do.

Python bots stay out of the executor's own process, since their modules would take the place of
others there. So does the play of a user's rules, which may never return.
"""

import signal
from typing import Any, NamedTuple

from playout._bots.memory import Memory
from playout._execution.endings import check_wanted
from playout._execution.heartbeat import Phase, ProcessEnd
from playout._execution.host import Host
from playout._execution.output import OnOutput, Printed
from playout._execution.play.watched_table import RetryPlan
from playout._execution.task import Attempt, Task
from playout._execution.workers.pool import POOL
from playout._execution.workers.watch import attempt
from playout.errors import BotError, InputError

# How often a task is tried again as it was, when its process ends and no move may be to blame.
RETRIES = 2


class Supervised(NamedTuple):
    outcome: Any  # an error is not raised, so that executors neither log it nor try again
    printed: dict[str, bytes]  # by bot, unless it has gone to `on_output`
    memories: list[tuple[str, Memory]]  # what each process knows of its bots, with their names


def supervise(task: Task[Any], on_output: OnOutput | None = None) -> Supervised:
    printed = Printed()
    memories: list[tuple[str, Memory]] = []
    try:
        if not task.runs_users_code:
            outcome = task.do(Host(poll=lambda: check_wanted(task.settings.run)), Attempt())
        else:
            hear: OnOutput = (lambda *_: None) if task.is_repeat else on_output or printed.add
            outcome = _in_workers(task, hear, memories)
    except (BotError, InputError) as error:
        outcome = error
    return Supervised(outcome, printed.take(), memories)


def _in_workers(task: Task[Any], on_output: OnOutput, memories: list[tuple[str, Memory]]) -> Any:
    task.settings.game_ref.load()  # so that the workers find its machine code on the disk
    run, keys = task.settings.run, [one.key for one in task.bots]
    slow_in_bulk = POOL.prepare(run, task.settings.idle_processes).slow_in_bulk
    plan = RetryPlan(one_by_one={side for side, key in enumerate(keys) if key in slow_in_bulk})
    retries = RETRIES
    outcome = None
    while outcome is None:
        hosts = task.hosts(plan)
        sides = sorted(set(hosts))
        wanted = [task.process_key(side) for side in sides]
        with POOL.workers(run, wanted, new=task.needs_new_process) as workers:
            found = attempt(task, plan, hosts, dict(zip(sides, workers, strict=True)), on_output)
            memories += (one for worker in workers for one in worker.memories.items())
        ends = [(side, one) for side, one in found.items() if isinstance(one, ProcessEnd)]
        if not ends:
            at_fault = {fault.side for fault in plan.faults.values()}
            slow_in_bulk.update(keys[side] for side in plan.one_by_one - at_fault)
            errors = [one for one in found.values() if isinstance(one, BotError | InputError)]
            outcome = errors[0] if errors else task.joined([found[at] for at in hosts], plan)
        elif retries and _may_be_no_fault(ends[0][1]):
            retries -= 1
        else:
            outcome = task.after_stop(*ends[0], plan)
    return outcome


def _may_be_no_fault(end: ProcessEnd) -> bool:
    if end.cause != "crash":
        return end.activity.phase == Phase.ENGINE
    return not end.activity.is_running or end.status in (-signal.SIGKILL, -signal.SIGTERM)
