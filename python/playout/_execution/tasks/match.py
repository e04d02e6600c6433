"""The arena's games: some bots play some deals in every seating of a block."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from playout._base.messages import ADDRESS
from playout._bots.players import Player
from playout._bots.ref import BotRef
from playout._execution.heartbeat import Phase, ProcessEnd
from playout._execution.host import Host
from playout._execution.pacer import Measured
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.scripts import Transcript
from playout._execution.play.seatings import Block, duel, filler_of
from playout._execution.play.table import Arrays
from playout._execution.play.tally import (
    KEPT_FORFEITS,
    SAMPLED_DEALS,
    Forfeit,
    Side,
    Tally,
    earliest,
    how_stopped,
)
from playout._execution.play.watched_table import Fault, RetryPlan, WatchedTable
from playout._execution.settings import RunSettings
from playout._execution.task import Attempt, DealsTask
from playout._execution.tasks.endless import endless_move
from playout._execution.tasks.isolated import (
    MAX_TRACEBACK_LENGTH,
    BotFailure,
    GivenUp,
    IsolatedTask,
)
from playout._model.result import new_arrays

MAX_MESSAGE_LENGTH = 500
STOPS = ("timeout", "memory", "crash")


@dataclass(frozen=True)
class Played(Measured):
    tally: Tally
    arrays: Arrays  # empty unless the task is per_game; "forfeits" has the side that did, or -1
    moves: list[list[int]]  # of each game, if the task says to transcribe


@dataclass(frozen=True, kw_only=True)
class MatchTask(IsolatedTask[Played], DealsTask[Played | BotFailure]):
    """The flags say what is kept besides the tally."""

    longest: ClassVar[float] = 2.0
    deals_per_thread: ClassVar[int] = 16

    block: Block
    sample: bool = False
    per_game: bool = False
    transcribe: bool = False

    @property
    def indexes(self) -> range:
        return self.block.indexes(self.names, self.deals)

    @again_if_spoiled
    def _play(self, players: list[Player], host: Host, attempt: Attempt) -> Played:
        began = time.perf_counter()
        game, games = self.settings.game, len(self.deals) * len(self.block)
        keeps_games = attempt.link is None or attempt.link.is_here(0)
        is_sampled = keeps_games and self.sample and self.deals.start < SAMPLED_DEALS
        arrays = new_arrays(game, games, is_sampled or (keeps_games and self.per_game))
        transcript = Transcript(games) if keeps_games and self.transcribe else None
        culprits = np.full(games if arrays else 0, -1, np.int16)
        sides = tuple(Side() for _ in players)
        faults: defaultdict[tuple[int, str], dict[int, Fault]] = defaultdict(dict)  # by side, cause

        def on_fault(number: int, fault: Fault) -> None:
            sides[fault.side].causes[fault.cause] += 1
            culprits[number : number + 1] = fault.side
            kept = faults[fault.side, fault.cause]
            # Within a block, games sort by their bots' names.
            if len(kept) == KEPT_FORFEITS + len(self.block):
                if number > (last := max(kept)):
                    return
                del kept[last]
            # As text at once: an exception holds all that the bot has made in that move.
            kept[number] = replace(fault, trace=host.traceback(fault.trace))
            if self.bots[fault.side].is_program and table.is_here[fault.side]:
                self._check_stops([faults[fault.side, cause] for cause in STOPS])

        table = WatchedTable(
            game,
            players,
            self.block,
            self.indexes,
            host.heartbeat,
            attempt.retry_plan,
            on_fault,
            attempt.link,
            transcript,
            host.threads,
            self.settings.clock,
        )
        totals = table.play_all(self.settings.seed, arrays, host.progress)
        host.heartbeat.rest()
        for index, side in enumerate(sides):
            side.seconds, side.moves = table.seconds[index], table.moves[index]
            side.is_by_clock = players[index].has_own_seconds
            use = table.clock_uses[index] if self.settings.clock and table.clock_uses else None
            if use and (use.moves or self.bots[index].is_program):
                side.seconds, side.moves = use.seconds, use.moves
                side.is_by_clock |= use.was_read
            side.forfeits = earliest(
                self._forfeit(number, fault)
                for cause in side.causes
                for number, fault in faults[index, cause].items()
            )
        tally = Tally(totals, sides)
        arrays["forfeits"] = culprits
        seconds = time.perf_counter() - began
        if is_sampled:
            tally.take_sample(self.block, self.deals.start, arrays)
        kept = arrays if self.per_game else {}
        size = sum(array.nbytes for array in kept.values())
        return Played(seconds, size, tally, kept, transcript.by_game() if transcript else [])

    def _check_stops(self, by_cause: Sequence[Mapping[int, Fault]]) -> None:
        """A program that hangs costs no worker, but as much time."""
        stops = sorted(one for faults in by_cause for one in faults.items())
        if stops and (failure := self._verdict([self._forfeit(*one) for one in stops])):
            raise GivenUp(failure)

    def _forfeit(self, game: int, fault: Fault) -> Forfeit:
        """Without addresses: they differ from run to run, and results must not."""
        index = self.indexes[game // len(self.block)]
        seating = self.block.seating(game % len(self.block), self.settings.seed, index)
        return Forfeit(
            bot=self.names[fault.side],
            cause=fault.cause,
            message=ADDRESS.sub("", fault.message)[:MAX_MESSAGE_LENGTH],
            traceback=ADDRESS.sub("", str(fault.trace))[-MAX_TRACEBACK_LENGTH:],
            bots=tuple(self.names[side] for side in seating.players),
            index=index,
            rotation=seating.rotation,
        )

    def _joined(self, outcomes: Sequence[Any]) -> Played:
        """All processes know the totals, and each knows its own bots' part."""
        played = [one for one in outcomes if isinstance(one, Played)]
        if len(played) < len(outcomes):
            names = " and ".join(map(repr, self.names))
            raise ChildProcessError(f"the processes of {names} lost touch")
        for place, side in enumerate(played[0].tally.sides):
            own = played[place].tally.sides[place]
            side.causes, side.forfeits = own.causes, own.forfeits
            side.seconds, side.moves, side.is_by_clock = own.seconds, own.moves, own.is_by_clock
        return played[0]

    def _after_stop_in_play(
        self, side: int, end: ProcessEnd, retry_plan: RetryPlan
    ) -> BotFailure | None:
        """Changes the plan so that the next attempt gets further, unless the bot has cost enough
        processes."""
        phase = end.activity.phase
        if phase == Phase.MANY_MOVES or (
            phase == Phase.RULES and side not in retry_plan.one_by_one
        ):
            retry_plan.one_by_one.add(side)
            return None
        if phase == Phase.RULES and end.cause == "timeout":
            index = self.indexes[end.activity.game // len(self.block)]
            where = f" of {self.names[side]!r}, in game {index} of seed {self.settings.seed}"
            raise endless_move(self.settings.limit_in(phase), where)
        retry_plan.faults[end.activity.game] = Fault(side, end.cause, self._problem(end), end.stack)
        faults = (one for one in sorted(retry_plan.faults.items()) if one[1].side == side)
        return self._verdict([self._forfeit(at, one) for at, one in faults])

    def _verdict(self, forfeits: list[Forfeit]) -> BotFailure | None:
        """Crashes must count alike in every run, but the size of a task depends on the clock."""
        overruns = [one for one in forfeits if one.cause != "crash"]
        return _too_many(overruns) if len(overruns) >= self.settings.max_crashes else None


@dataclass(frozen=True, kw_only=True)
class TrialTask(MatchTask):
    """A few games that show a broken bot. They are never cut up, so crashes count here too."""

    def _verdict(self, forfeits: list[Forfeit]) -> BotFailure | None:
        is_enough = len(forfeits) >= self.settings.max_crashes / 4
        return _too_many(forfeits, " of its trial") if is_enough else None


def trial(
    settings: RunSettings,
    bot: BotRef,
    deals: range,
    against: str = "random",
    transcribe: bool = False,
) -> TrialTask:
    game = settings.game
    block = duel(game, filler_of(game))
    bots = bot, BotRef.of(against, game), *block.fillers(game).values()
    return TrialTask(settings, bots, deals, block=block, transcribe=transcribe)


def _too_many(forfeits: list[Forfeit], where: str = "") -> BotFailure:
    reason = f"{how_stopped(one.cause for one in forfeits)} in {len(forfeits)} games{where}"
    return BotFailure(forfeits[0].bot, reason, forfeits)
