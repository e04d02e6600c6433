"""Plays all tables, in rounds, and sets aside the bots that keep failing.

Who is set aside is decided between rounds, whose ends are fixed, from all games up to there. So it
depends neither on the workers nor on where a run was broken off. Only limits count at once.
Games without a forfeit bear on that only by their number, so they may be played ahead.
"""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from playout._bots.ref import BotRef
from playout._execution.checks import TRIAL_GAMES
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import SAMPLE_SIZE
from playout._execution.play.seatings import Names, duel
from playout._execution.play.tally import (
    SAMPLED_DEALS,
    TOLERATED_FORFEITS,
    Forfeit,
    Side,
    Tally,
    how_stopped,
)
from playout._execution.tasks.isolated import BotFailure
from playout._execution.tasks.match import MatchTask, Played, trial
from playout._storage.completed import CompletedWork
from playout.arena._schedules import Schedule, rounds
from playout.arena._standings import sides_of


class RoundRobin:
    def __init__(
        self,
        executor: TaskExecutor,
        bots: Mapping[str, BotRef],
        completed: CompletedWork,
        schedules: Sequence[Schedule],
        games: int,
        max_forfeit_rate: float,
        per_game: bool,
        progress: Callable[[int, int], object] | None,
        gauntlet: str | None,
    ) -> None:
        self._executor = executor
        self._refs = bots
        self._completed = completed
        self._schedules = schedules
        self.schedule = schedules[0]
        self._games = games
        self.seated = {**bots, **schedules[-1].block.fillers(executor.settings.game)}
        self._max_forfeit_rate = max_forfeit_rate
        self._per_game = per_game
        self._progress = progress
        self.gauntlet = gauntlet
        # A verdict stands for as long as these do. Folders hold them, so a limit that is not set
        # must add nothing to the list.
        clock = executor.settings.clock
        self._limits: list[object] = [
            clock if clock and clock.bank else clock and clock.limit,
            executor.settings.max_crashes,
            max_forfeit_rate,
        ]
        self._limits += filter(None, [executor.settings.memory_limit])
        self._overruns: Counter[str] = Counter()
        self._deals_done = self._deals_due = 0
        self._have_forfeited: set[str] = set()
        self.set_aside: dict[str, BotFailure] = {}

    @property
    def bots(self) -> list[str]:
        return [name for name in self._refs if name not in self.set_aside]

    @property
    def tables(self) -> list[Names]:
        tables = self.schedule.tables(self.bots)
        if self.gauntlet is None:
            return tables
        if self.gauntlet in self.set_aside:
            return []
        every = range(self._blocks)
        return [
            one for one in tables if self.gauntlet in one or not self._completed.missing(one, every)
        ]

    @property
    def unfinished_tables(self) -> int:
        """Those that a gauntlet leaves out, though its folder has some of their games."""
        others = set(self.schedule.tables(self.bots)) - set(self.tables)
        return len(others & self._completed.furthest_deals().keys()) if self.tables else 0

    @property
    def _blocks(self) -> int:
        return self.schedule.deals_for(self._games)

    def play(self) -> dict[Names, Tally]:
        """By the first schedule that has a table for the bots that are left."""
        fallible = {
            name for name, bot in self._refs.items() if self._executor.settings.may_fail(bot)
        }
        self._hold_trials(sorted(fallible))
        for schedule in self._schedules:
            self.schedule = schedule
            if tallies := self._play_schedule(fallible):
                return tallies
        return {}

    def _play_schedule(self, fallible: set[str]) -> dict[Names, Tally]:
        self.schedule.begin(self.bots, self._completed)
        while fallible:
            self._play_rounds(fallible)
            if not self.schedule.fill(self.bots):
                break
        # Bots that cannot forfeit need no rounds among themselves.
        every = range(self._blocks)
        self._play(self.tables, [every[:SAMPLED_DEALS], every[SAMPLED_DEALS:]])
        return self._tallies(self.tables, every)

    def _play_rounds(self, fallible: set[str]) -> None:
        games_a_deal = self.schedule.games_a_deal * (len(self._refs) - 1)  # of each bot
        self._overruns.clear()
        for deals in rounds(self._blocks):
            tables = [table for table in self.tables if fallible.intersection(table)]
            for table, tally in self._tallies(tables, deals).items():
                self._count_forfeits(table, tally)
            transcribe = deals.start * games_a_deal < SAMPLE_SIZE
            if not transcribe and deals.stop < min(self._blocks, SAMPLED_DEALS):
                self._play_ahead(tables, range(self._blocks)[deals.start : SAMPLED_DEALS])
            self._play(tables, [deals], transcribe)
            self._judge(self._tallies(tables, range(deals.stop)), deals.stop)

    def _tallies(self, tables: Iterable[Names], deals: range) -> dict[Names, Tally]:
        return {table: tally for table in tables if (tally := self._completed.tally(table, deals))}

    def _hold_trials(self, bots: list[str]) -> None:
        """A few games against `random` show a broken bot before it has met every other."""
        settings = self._executor.settings
        untried = [
            name for name in bots if self._completed.recall("verdict", [name], self._limits) is None
        ]
        for deals in range(1), range(duel(settings.game).deals_for(TRIAL_GAMES)):
            trials = [trial(settings, self._refs[name], deals) for name in untried]
            untried = []
            for task, result in self._executor.run(trials):
                name = task.names[0]
                if isinstance(result, BotFailure):
                    self._record(result)
                    continue
                assert isinstance(result, Played)
                side = result.tally.sides[0]
                if side.forfeits and len(deals) == 1:
                    untried.append(name)
                elif reason := self._objection(side, result.tally.games):
                    self._record(BotFailure(name, f"{reason} of its trial", side.forfeits))
                else:
                    self._completed.note("verdict", [name], {}, self._limits)
        for name in bots:
            if verdict := self._completed.recall("verdict", [name], self._limits):
                forfeits = [Forfeit._from_dict(one) for one in verdict["forfeits"]]
                self.set_aside[name] = BotFailure(name, verdict["reason"], forfeits)

    def _record(self, failure: BotFailure) -> None:
        self.set_aside.setdefault(failure.bot, failure)
        # One that did not load is tried again: a library may have been missing.
        if failure.forfeits:
            forfeits = [dataclasses.asdict(one) for one in failure.forfeits]
            verdict = {"reason": failure.reason, "forfeits": forfeits}
            self._completed.note("verdict", [failure.bot], verdict, self._limits)

    def _play(self, tables: list[Names], ranges: list[range], transcribe: bool = False) -> None:
        for task, played in self._played(tables, ranges, self._is_wanted, transcribe):
            self._keep(task, played)

    def _play_ahead(self, tables: list[Names], deals: range) -> None:
        """Saves a task for each early round, which costs more than its few games do."""

        def is_wanted(table: Names) -> bool:
            return self._is_wanted(table) and self._have_forfeited.isdisjoint(table)

        for task, played in self._played(tables, [deals], is_wanted):
            if forfeiters := _forfeiters(task.names, played.tally):
                self._have_forfeited.update(forfeiters)
            else:
                self._keep(task, played)

    def _played(
        self,
        tables: list[Names],
        ranges: list[range],
        is_wanted: Callable[[Names], bool],
        transcribe: bool = False,
    ) -> Iterator[tuple[MatchTask, Played]]:
        work = [
            MatchTask(
                self._executor.settings,
                tuple(self.seated[name] for name in table),
                gap,
                block=self.schedule.block,
                sample=True,
                per_game=self._per_game,
                transcribe=transcribe,
            )
            for table in self.schedule.in_order_of_play(tables, list(self._refs))
            for deals in ranges
            for gap in self._completed.missing(table, deals)
        ]
        every = range(self._blocks)
        gaps = (gap for table in self.tables for gap in self._completed.missing(table, every))
        self._deals_due = len(self.tables) * self._blocks
        self._deals_done = self._deals_due - sum(map(len, gaps))
        for task, result in self._executor.play(work, is_wanted=lambda task: is_wanted(task.names)):
            if isinstance(result, BotFailure):
                self._record(result)
            else:
                assert isinstance(result, Played)
                yield task, result

    def _keep(self, task: MatchTask, played: Played) -> None:
        self._completed.add(task, played)
        self._count_forfeits(task.names, played.tally)
        self._deals_done += len(task.deals)
        if self._progress is not None:
            block = len(self.schedule.block)
            self._progress(self._deals_done * block, self._deals_due * block)

    def _is_wanted(self, table: Names) -> bool:
        return not any(name in self.set_aside or self._is_over_limits(name) for name in table)

    def _is_over_limits(self, name: str) -> bool:
        return self._overruns[name] >= self._executor.settings.max_crashes

    def _count_forfeits(self, table: Names, tally: Tally) -> None:
        for name, side in zip(table, tally.sides, strict=True):
            self._overruns[name] += side.overruns
        self._have_forfeited.update(_forfeiters(table, tally))

    def _judge(self, tallies: dict[Names, Tally], deals: int) -> None:
        due = deals * len(self.schedule.block)  # a table may have played ahead
        for name in self.bots:
            sides = dict(sides_of(name, tallies))
            whole = Side(sum((side.causes for side in sides.values()), Counter()))
            reason = self._objection(whole, sum(min(due, tallies[table].games) for table in sides))
            if self._is_over_limits(name):
                reason = f"{how_stopped(whole.causes, 'hung')} in {self._overruns[name]:,} games"
            if reason:
                forfeits = [one for side in sides.values() for one in side.forfeits]
                self.set_aside[name] = BotFailure(name, reason, forfeits)

    def _objection(self, side: Side, games: int) -> str | None:
        if side.stops >= self._executor.settings.max_crashes:
            return f"{how_stopped(side.causes)} in {side.stops:,} of {games:,} games"
        if side.causes.total() > max(TOLERATED_FORFEITS, self._max_forfeit_rate * games):
            return f"forfeited {side.causes.total():,} of {games:,} games"
        return None


def _forfeiters(table: Names, tally: Tally) -> list[str]:
    return [name for name, side in zip(table, tally.sides, strict=True) if side.causes.total()]
