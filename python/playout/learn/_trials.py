"""Plays one bot under many sets of options, all on the same deals."""

from __future__ import annotations

import dataclasses
import itertools
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playout._base import _core
from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import SAMPLE_SIZE, Script, scripts_by_bot
from playout._execution.play.simulation import Simulated
from playout._execution.tasks.games import GamesTask
from playout.errors import BotError, InputError, RulesError

MOST_DEALS_IN_A_TASK = 10_000
# Several, since under any one set of options, some of a bot's weights may not count.
SCRIPTED_CANDIDATES = 4

Options = dict[str, Any]


class Score(NamedTuple):
    win_share: float
    margin: float  # its score less the mean of the others'


class _CandidateTask(GamesTask):
    """It is too small to keep several threads busy."""

    prefers_caller = False
    uses_threads = False


class _Trial(NamedTuple):
    candidate: int
    seat: int
    task: GamesTask


class Trials:
    """A candidate takes each seat in turn, before each opponent in turn. Further seats are drawn
    from all opponents, as in `compare`, or without `mixes_pool` go to that one's copies."""

    def __init__(
        self, executor: TaskExecutor, bot: BotRef, opponents: Sequence[BotRef], mixes_pool: bool
    ) -> None:
        self._executor = executor
        self._bot = bot
        self._opponents = opponents
        self._mixes_pool = mixes_pool
        self._players = executor.settings.game.players

    def scores(self, candidates: Sequence[Options], deals: range) -> list[Score]:
        shares, margins = [0] * len(candidates), [0] * len(candidates)
        for (index, seat, _), played in self._played(self._trials(candidates, deals)):
            scores = [one.sum for one in played.totals.scores]
            shares[index] += played.totals.shares[seat]
            margins[index] += self._players * scores[seat] - sum(scores)
        games = len(deals) * self._players * len(self._opponents)
        return [
            Score(share / (games * _core.WHOLE_WIN), margin / (games * (self._players - 1)))
            for share, margin in zip(shares, margins, strict=True)
        ]

    def moves(self, candidates: Sequence[Options], deals: range) -> list[list[list[int]]]:
        """Of a few of these games, by which the Python bots can be known again."""
        trials = self._scripted(candidates, deals)
        return [played.moves.by_game() for _, played in self._played(trials) if played.moves]

    def scripts(
        self, candidates: Sequence[Options], deals: range, moves: Sequence[list[list[int]]]
    ) -> list[tuple[BotRef, list[Script]]]:
        """From what `moves` gave: those of each candidate, and of each opponent."""
        found: dict[object, tuple[BotRef, list[Script]]] = {}
        for (index, _, task), games in zip(self._scripted(candidates, deals), moves, strict=True):
            for bot, scripts in scripts_by_bot(task.bots, task.deals, games):
                key = index if bot.key == self._bot.key else bot.key
                found.setdefault(key, (bot, []))[1].extend(scripts)
        return list(found.values())

    def _scripted(self, candidates: Sequence[Options], deals: range) -> list[_Trial]:
        each = SAMPLE_SIZE // (SCRIPTED_CANDIDATES * self._players * len(self._opponents))
        trials = self._trials(candidates[:SCRIPTED_CANDIDATES], deals[: max(1, each)], moves=True)
        return [one for one in trials if not one.task.is_built_in]

    def _trials(
        self, candidates: Sequence[Options], deals: range, moves: bool = False
    ) -> list[_Trial]:
        settings, tables, trials = self._executor.settings, list(self._tables(deals)), []
        for index, options in enumerate(candidates):
            candidate = dataclasses.replace(self._bot, options=options)
            for own, others in tables:
                seated = (*others[:own], candidate, *others[own:])
                for first in range(0, len(deals), MOST_DEALS_IN_A_TASK):
                    some = deals[first : first + MOST_DEALS_IN_A_TASK]
                    task = _CandidateTask(settings, seated, some, moves=moves)
                    trials.append(_Trial(index, own, task))
        return trials

    def _tables(self, deals: range) -> Iterator[tuple[int, list[BotRef]]]:
        """The candidate's seat, and the bots in the other seats."""
        seed, pool, players = self._executor.settings.seed, len(self._opponents), self._players
        tables = itertools.product(range(pool), range(players))
        for number, (following, own) in enumerate(tables, start=deals.start * pool * players):
            drawn = _core.company(seed, number, players, pool)[1 : players - 1]
            company = [following, *(drawn if self._mixes_pool else [following] * len(drawn))]
            seats = (seat for seat in range(players) if seat != own)
            yield own, [self._opponents[company[(seat - own) % players - 1]] for seat in seats]

    def _played(self, trials: Sequence[_Trial]) -> Iterator[tuple[_Trial, Simulated]]:
        outcomes = self._executor.run((one.task for one in trials), in_order=True)
        for trial in trials:
            try:
                yield trial, next(outcomes)[1]
            except RulesError:
                raise
            except (BotError, InputError) as error:
                options = trial.task.bots[trial.seat].options
                error.args = (f"with the candidate {json.dumps(options)}: {error}",)
                raise
