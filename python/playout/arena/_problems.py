"""Why a bot's results may mislead."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Mapping, Sequence

from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import Tally
from playout._run.conduct import PROBLEMS

LEAST_GAMES = 16  # in which equal scores are no accident

COPIES_CANCEL = (
    "sits at the table more than once, and its copies always score alike: if they make the same "
    "moves they cancel each other, and its results say little about a single copy. To see one "
    "alone, give simulate a different bot for each seat"
)
ALL_PROBLEMS = (*PROBLEMS.values(), COPIES_CANCEL)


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


def warn_of(bot: str, problems: tuple[str, ...]) -> None:
    """From a public function, to its caller."""
    for problem in problems:
        warnings.warn(f"bot {bot!r} {problem}", stacklevel=3)
