"""Plays one bot under many sets of options, all on the same deals."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playout._base import _core
from playout._execution.executor import Runner
from playout._execution.host import Host
from playout._execution.play.simulation import Simulation, Stretch
from playout._execution.workers.heartbeat import Heartbeat
from playout._run.workers.stretch_jobs import StretchJob, play_stretch
from playout.errors import BotError, InputError

MOST_DEALS_IN_A_JOB = 10_000


class Score(NamedTuple):
    win_share: float
    margin: float  # its score less the mean of the others'


class Trials:
    """A candidate takes each seat in turn, among copies of one opponent at a time."""

    def __init__(self, runner: Runner, bot: str, opponents: Sequence[str]) -> None:
        self._runner = runner
        self._bot = runner.entrants[bot]
        self._opponents = [runner.entrants[name] for name in opponents]
        self._plan = Simulation(runner.settings.game, runner.settings.seed, None, False, False)
        self._host = Host(Heartbeat())

    def scores(self, candidates: Sequence[dict[str, Any]], deals: range) -> list[Score]:
        players = self._plan.game.players
        shares, margins = [0] * len(candidates), [0] * len(candidates)
        for (index, seat), job, outcome in self._outcomes(self._jobs(candidates, deals)):
            if isinstance(outcome, Exception):
                raise _with_options(outcome, job)
            scores = [one.sum for one in outcome.totals.scores]
            shares[index] += outcome.totals.shares[seat]
            margins[index] += players * scores[seat] - sum(scores)
        games = len(deals) * players * len(self._opponents)
        return [
            Score(share / (games * _core.WHOLE_WIN), margin / (games * (players - 1)))
            for share, margin in zip(shares, margins, strict=True)
        ]

    def _jobs(
        self, candidates: Sequence[dict[str, Any]], deals: range
    ) -> Iterator[tuple[tuple[int, int], StretchJob]]:
        run, seats = self._runner.settings.run, range(self._plan.game.players)
        for index, options in enumerate(candidates):
            for opponent in self._opponents:
                for own in seats:
                    seated = tuple(self._bot if seat == own else opponent for seat in seats)
                    for first in range(0, len(deals), MOST_DEALS_IN_A_JOB):
                        some = deals[first : first + MOST_DEALS_IN_A_JOB]
                        job = StretchJob(run, self._plan, seated, some, {self._bot.name: options})
                        yield (index, own), job

    def _outcomes(
        self, jobs: Iterator[tuple[tuple[int, int], StretchJob]]
    ) -> Iterator[tuple[tuple[int, int], StretchJob, Stretch | Exception]]:
        """In order, so that the same failure is reported however many workers there are."""
        runner = self._runner
        if runner.is_inline:
            yield from ((key, job, job.play(self._host)) for key, job in jobs)
            return
        pending: deque[Any] = deque()
        for key, job in jobs:
            pending.append((key, job, runner.submit(play_stretch, job)))
            if len(pending) > 4 * runner.workers:
                key, job, future = pending.popleft()
                yield key, job, runner.result(future)
        for key, job, future in pending:
            yield key, job, runner.result(future)


def _with_options(error: Exception, job: StretchJob) -> Exception:
    if isinstance(error, BotError | InputError):
        (options,) = job.options.values()
        error.args = (f"with the candidate {json.dumps(options)}: {error}",)
    return error
