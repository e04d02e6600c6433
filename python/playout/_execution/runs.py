"""Begins a run, once it is sure that the workers have the very bots that the caller has."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import warnings
from collections.abc import Collection, Iterator

import numpy as np

from playout._base.messages import warn
from playout._base.paths import kept_directory
from playout._bots.ref import BotRef
from playout._execution.checks import TRIAL_GAMES, write_scripts
from playout._execution.executor import TaskExecutor
from playout._execution.heartbeat import Phase
from playout._execution.host import Host
from playout._execution.own_rules import has_own_rules
from playout._execution.play.scripts import Recheck, Rechecked, ScriptSample
from playout._execution.settings import RunSettings
from playout._execution.task import Attempt
from playout._execution.tasks.endless import EndlessRulesTask
from playout._execution.tasks.recheck import RecheckTask
from playout.errors import InputError


@contextlib.contextmanager
def running(
    settings: RunSettings,
    bots: Collection[BotRef],
    workers: object,
    executor: object,
    threads: int | None = None,
) -> Iterator[TaskExecutor]:
    """The arguments are those of TaskExecutor."""
    with TaskExecutor(settings, bots, workers, executor, threads) as tasks:
        if (seconds := settings.limit_in(Phase.RULES)) and has_own_rules(settings.game):
            search = EndlessRulesTask(settings, (BotRef.of("random", settings.game),), seconds)
            list(tasks.run([search]))  # which raises if it finds any
        for bot in {one.key: one for one in bots if one.key in tasks.packed}.values():
            obstacle = tasks.packed[bot.key].obstacle
            # Only then has the caller run the bot's code already, and may have changed it.
            if obstacle is not None or any(one.is_imported for one in bot.snapshots.values()):
                _check_copy(tasks, bot, obstacle)
        yield tasks


def _check_copy(executor: TaskExecutor, bot: BotRef, obstacle: str | None) -> None:
    """For a bot whose worker imports its modules anew."""
    sample = ScriptSample(executor.settings.seed)
    if not write_scripts(executor, [bot], sample):
        return
    why = "" if obstacle is None else f", since they cannot be sent ({obstacle})"
    # A trial begins at the deal, and does not explore.
    settings = dataclasses.replace(executor.settings, stored_start=None, explore=0.0)
    task = RecheckTask(settings, (bot,), Recheck(sample.of(bot.name), least=TRIAL_GAMES))
    with (
        kept_directory(),
        np.errstate(all="warn"),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        here = task.do(Host(), Attempt())
    if isinstance(here, Rechecked) and here.finding == "differs":
        raise InputError(
            f"the bot {bot.name!r} plays differently in a worker, which imports its modules "
            f"anew{why}, than here, where they were changed or their files were edited since; "
            "give it its settings as options, import it again, or pass workers=0"
        )
    if obstacle is not None:
        warn(
            f"bot {bot.name!r} gets its modules from their files{why}; a few games show no "
            "difference, but what was changed in them since their import does not reach it"
        )
