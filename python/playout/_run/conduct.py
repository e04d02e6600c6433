"""Finds out, by giving bots games again, whether they repeat themselves and are who they were."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping

from playout._bots.entrants import Entrant
from playout._execution.executor import Runner
from playout._execution.play.scripts import Recheck, Rechecked, ScriptSample
from playout._execution.play.seatings import duel
from playout._run.workers.jobs import Job, Played
from playout._storage.completed import CompletedWork

SPARRING_GAMES = 16
# What it may cost to recheck a bot: a part of the time that it has played, or a moment.
SHARE_OF_TIME = 0.03
LEAST_SECONDS = 0.02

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


def sparring_job(runner: Runner, bot: str, deals: range, **flags: bool) -> Job:
    sides = runner.entrants[bot], Entrant.of("random", runner.settings.game)
    return Job(
        runner.settings,
        sides,
        duel(runner.settings.game),
        deals,
        replay=None,
        recheck=None,
        **flags,
    )


def spar(runner: Runner, bots: Iterable[str], sample: ScriptSample) -> list[str]:
    """Writes down a few games against `random`. Gives the bots that cost no process in them."""
    deals = range(duel(runner.settings.game).deals_for(SPARRING_GAMES))
    jobs = (sparring_job(runner, bot, deals, is_trial=True, transcribe=True) for bot in bots)
    harmless = []
    for job, result in runner.do(jobs):
        if isinstance(result, Played):
            sample.add(job.names, job.block, deals, result.moves, only=0)
            harmless += [] if result.tally.sides[0].stops else [job.names[0]]
    return harmless


def examine(runner: Runner, wanted: Mapping[str, Recheck]) -> dict[str, Rechecked]:
    """A bot that cannot be loaded has no finding."""
    found = _rechecked(runner, wanted)
    # It may have drawn something once, as it was loaded.
    again = {
        bot: dataclasses.replace(wanted[bot], in_new_process=True)
        for bot, one in found.items()
        if one.finding == "differs" and not runner.is_inline
    }
    for bot, second in _rechecked(runner, again).items():
        both = zip(found[bot].departures, second.departures, strict=False)
        if any(one != other for one, other in both):
            found[bot] = dataclasses.replace(found[bot], finding="erratic")
    return found


def findings_after_play(
    runner: Runner, sample: ScriptSample, seconds_played: Mapping[str, float]
) -> dict[str, str]:
    """At a cost that the run does not feel."""
    spar(runner, [bot for bot in seconds_played if not sample.of(bot)], sample)
    wanted = {
        bot: Recheck(scripts, max(LEAST_SECONDS, SHARE_OF_TIME * seconds))
        for bot, seconds in seconds_played.items()
        if (scripts := sample.of(bot))
    }
    return findings_of(runner, wanted)


def noted_findings(
    runner: Runner, completed: CompletedWork, seconds_played: Mapping[str, float]
) -> dict[str, str]:
    """The same, except for the bots of which the run has a finding already."""
    unknown = {bot: spent for bot, spent in seconds_played.items() if not completed.conduct(bot)}
    for bot, finding in findings_after_play(runner, completed.scripts, unknown).items():
        completed.note_conduct(bot, finding)
    return {bot: noted for bot in seconds_played if (noted := completed.conduct(bot))}


def findings_of(runner: Runner, wanted: Mapping[str, Recheck]) -> dict[str, str]:
    """Of bots that wrote their scripts in this run, and so cannot have changed since."""
    return {
        bot: "mixes" if one.finding == "differs" else one.finding
        for bot, one in examine(runner, wanted).items()
    }


def _rechecked(runner: Runner, wanted: Mapping[str, Recheck]) -> dict[str, Rechecked]:
    jobs = (
        dataclasses.replace(sparring_job(runner, bot, range(0)), recheck=recheck)
        for bot, recheck in wanted.items()
    )
    return {job.names[0]: one for job, one in runner.do(jobs) if isinstance(one, Rechecked)}
