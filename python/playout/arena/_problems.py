"""Why a bot's results may mislead."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence

from playout._base.messages import warn
from playout._bots.ref import BotRef
from playout._execution.checks import PROBLEMS, findings_in_run, write_scripts
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import Recheck
from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import Forfeit, Tally
from playout._storage.completed import CompletedWork

LEAST_GAMES = 16  # in which equal scores are no accident
# What it may cost to recheck a bot: a part of the time that it has played, or a moment.
SHARE_OF_TIME = 0.03
LEAST_SECONDS = 0.02

COPIES_CANCEL = (
    "sits at the table more than once, and its copies always score alike: if they make the same "
    "moves they cancel each other, and its results say little about a single copy. An older "
    "folder keeps that seating, so use another `out`"
)
ALL_PROBLEMS = (*PROBLEMS.values(), COPIES_CANCEL)


def findings_after_play(
    executor: TaskExecutor,
    completed: CompletedWork,
    seconds_played: Iterable[tuple[BotRef, float]],
) -> dict[str, str]:
    """By name. Bots without a finding so far are checked, at a cost that the run does not feel."""
    bots, sample = list(seconds_played), completed.scripts
    unknown = [
        (bot, spent) for bot, spent in bots if not (bot.is_built_in or completed.finding(bot.name))
    ]
    write_scripts(executor, [bot for bot, _ in unknown if not sample.of(bot.name)], sample)
    wanted = (
        (bot, Recheck(scripts, max(LEAST_SECONDS, SHARE_OF_TIME * spent)))
        for bot, spent in unknown
        if (scripts := sample.of(bot.name))
    )
    completed.note_findings(findings_in_run(executor, wanted))
    return {bot.name: noted for bot, _ in bots if (noted := completed.finding(bot.name))}


def by_clock_in(findings: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(bot for bot, finding in findings.items() if finding == "clock")


def problems_of(
    block: Block,
    findings: Mapping[str, str],
    tallies: Mapping[Names, Tally],
    sides: Sequence[int] = (0, 1),
) -> dict[str, tuple[str, ...]]:
    """By name, for the bots that have any."""
    problems: dict[str, tuple[str, ...]] = {
        bot: (PROBLEMS[finding],) for bot, finding in findings.items() if finding in PROBLEMS
    }
    cancelling = {
        names[side]
        for names, tally in tallies.items()
        for side in sides
        if _copies_score_alike(block, tally, side)
    }
    for bot in cancelling:
        problems[bot] = (*problems.get(bot, ()), COPIES_CANCEL)
    return dict(sorted(problems.items()))


def _copies_score_alike(block: Block, tally: Tally, side: int) -> bool:
    copies = [
        list(itertools.compress(totals.scores, (one == side for one in seating.players)))
        for seating, totals in zip(block.seatings, tally.totals.seatings, strict=True)
        if seating.players.count(side) > 1
    ]
    games = sum(scores[0].count for scores in copies)
    return games >= LEAST_GAMES and all(len(set(scores)) == 1 for scores in copies)


def warn_of_problems(bot: str, problems: tuple[str, ...]) -> None:
    for problem in problems:
        warn(f"bot {bot!r} {problem}")


def warn_of_forfeits(bot: str, count: int, games: int, forfeits: Iterable[Forfeit]) -> None:
    if first := next((one for one in forfeits if one.bot == bot), None):
        warn(f"bot {bot!r} forfeited {count:,} of {games:,} games; first it {first.message}")
