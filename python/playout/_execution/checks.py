"""The check by play: gives bots games again, to find out whether they repeat themselves."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable

from playout._bots.memory import Care, Memory
from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import Recheck, Rechecked, ScriptSample
from playout._execution.play.seatings import duel
from playout._execution.tasks.isolated import BotFailure
from playout._execution.tasks.match import Played, trial
from playout._execution.tasks.recheck import RecheckTask

TRIAL_GAMES = 16

# By finding, in words that follow a bot's name.
PROBLEMS = {
    "erratic": (
        "does not repeat itself: given the same game twice, it made other moves, so its results "
        "cannot be reproduced. It may draw from a generator of its own instead of its rng or its "
        "seed, go by another clock than the time that it is given, or remember earlier games"
    ),
    "mixes": (
        "plays differently alone and among other games, so its results do not show how it was "
        "meant to play. A batched bot's move in each row must depend on that row alone"
    ),
}


def write_scripts(
    executor: TaskExecutor, bots: Iterable[BotRef], sample: ScriptSample
) -> list[str]:
    """Of a few games against `random`. Gives the bots that cost no process in them."""
    settings = executor.settings
    deals = range(duel(settings.game).deals_for(TRIAL_GAMES))
    harmless = []
    for task, played in executor.run(trial(settings, one, deals, transcribe=True) for one in bots):
        if isinstance(played, Played):
            sample.add(task.names, task.block, deals, played.moves, only=0)
            harmless += [] if played.tally.sides[0].stops else [task.names[0]]
    return harmless


def check_by_play(
    executor: TaskExecutor, wanted: Iterable[tuple[BotRef, Recheck]]
) -> dict[str, Rechecked | BotFailure]:
    """By name. Of a bot that is listed several times, the first check that found something."""
    tasks = (RecheckTask(executor.settings, (bot,), recheck) for bot, recheck in wanted)
    found: dict[str, Rechecked | BotFailure] = {}
    for task, outcome in list(executor.run(tasks, in_order=True)):
        so_far = found.get(name := task.names[0], Rechecked("same"))
        if isinstance(so_far, Rechecked) and so_far.finding == "same":
            found[name] = _confirmed(executor, task, outcome)
    return found


def _confirmed(
    executor: TaskExecutor, task: RecheckTask, first: Rechecked | BotFailure
) -> Rechecked | BotFailure:
    """A bot that differs may have drawn something once, as it was loaded: so it is loaded anew."""
    if isinstance(first, BotFailure) or first.finding != "differs" or executor.is_inline:
        return first
    again = dataclasses.replace(task.wanted, in_new_process=True)
    [(_, second)] = executor.run([dataclasses.replace(task, wanted=again)])
    both = zip(first.departures, getattr(second, "departures", ()), strict=False)
    is_steady = all(one == other for one, other in both)
    return first if is_steady else dataclasses.replace(first, finding="erratic")


def findings_in_run(
    executor: TaskExecutor, wanted: Iterable[tuple[BotRef, Recheck]]
) -> dict[str, str]:
    """Of bots that wrote their scripts in this run, and so cannot have changed since.

    Raises SpoiledRun if one differs, and interleaved games may be the cause.
    """
    checked = check_by_play(executor, wanted).items()
    found = {bot: one.finding for bot, one in checked if isinstance(one, Rechecked)}
    differing = [bot for bot, finding in found.items() if finding == "differs"]
    executor.needs.note((bot, Memory(needs=Care.IN_TURN)) for bot in differing)
    return {**found, **dict.fromkeys(differing, "erratic")}
