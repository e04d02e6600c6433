"""The check by play: gives bots games again, to find out whether they repeat themselves."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence

from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import Recheck, Rechecked, ScriptSample
from playout._execution.play.seatings import duel
from playout._execution.tasks.match import Played, trial
from playout._execution.tasks.recheck import RecheckTask

TRIAL_GAMES = 16

# By finding, in words that follow a bot's name.
PROBLEMS = {
    "erratic": (
        "does not repeat itself: given the same game twice, it made other moves, so its results "
        "cannot be reproduced. It may draw from the global random instead of its rng, read the "
        "clock, or remember earlier games"
    ),
    "mixes": (
        "plays differently alone and among other games, so its results do not show how it was "
        "meant to play. Many games run at once: keep a game's memory in an instance of a class, "
        "not in a global"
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
) -> dict[str, Rechecked]:
    """By name, the first that found something. A bot that cannot be loaded has no finding."""
    tasks = [RecheckTask(executor.settings, (bot,), recheck) for bot, recheck in wanted]
    found = _rechecked(executor, tasks)
    # It may have drawn something once, as it was loaded.
    again = {
        place: RecheckTask(
            one.settings, one.bots, dataclasses.replace(one.wanted, in_new_process=True)
        )
        for place, one in enumerate(tasks)
        if place in found and found[place].finding == "differs" and not executor.is_inline
    }
    for at, second in _rechecked(executor, list(again.values())).items():
        place = list(again)[at]
        both = zip(found[place].departures, second.departures, strict=False)
        if any(one != other for one, other in both):
            found[place] = dataclasses.replace(found[place], finding="erratic")
    by_name: dict[str, Rechecked] = {}
    for place in sorted(found, key=lambda place: found[place].finding == "same"):
        by_name.setdefault(tasks[place].names[0], found[place])
    return by_name


def findings_in_run(
    executor: TaskExecutor, wanted: Iterable[tuple[BotRef, Recheck]]
) -> dict[str, str]:
    """Of bots that wrote their scripts in this run, and so cannot have changed since."""
    return {
        bot: "mixes" if one.finding == "differs" else one.finding
        for bot, one in check_by_play(executor, wanted).items()
    }


def _rechecked(executor: TaskExecutor, tasks: Sequence[RecheckTask]) -> dict[int, Rechecked]:
    """By their place in `tasks`."""
    outcomes = (outcome for _, outcome in executor.run(tasks, in_order=True))
    return {place: one for place, one in enumerate(outcomes) if isinstance(one, Rechecked)}
