"""Plays one game of the arena again, to record it and to time its moves."""

from __future__ import annotations

import dataclasses
import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from playout._base import _core
from playout._base.clock import TimeControl
from playout._bots.players import Player
from playout._execution.heartbeat import Heartbeat, Phase, ProcessEnd
from playout._execution.host import Host
from playout._execution.play.seatings import Block
from playout._execution.play.watched_table import RetryPlan
from playout._execution.task import Attempt
from playout._execution.tasks.isolated import IsolatedTask
from playout._run.replay import play_one
from playout.errors import BotError


@dataclass(eq=False)
class _Timed(Player):
    inner: Player
    bot_version: int | None
    heartbeat: Heartbeat
    on_move: Callable[[int], object]
    clock: TimeControl | None
    times: list[float] = field(default_factory=list)

    @property
    def version(self) -> int | None:
        return self.bot_version

    def for_seat(self, seat: int) -> Player:
        self.heartbeat.show(Phase.ONE_MOVE)
        seated = dataclasses.replace(self, inner=self.inner.for_seat(seat))
        self.heartbeat.rest()
        return seated

    def finish(self, scores: Sequence[int], ranks: Sequence[int]) -> None:
        self.inner.finish(scores, ranks)

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        self.heartbeat.show(Phase.ONE_MOVE)
        move = functools.partial(self.inner.move, view, rng, deal)
        began = time.perf_counter()
        action = _core.under_clock(*self.clock, move) if self.clock else move()
        self.times.append(time.perf_counter() - began)
        self.heartbeat.rest()
        self.on_move(action)
        return action


@dataclass(frozen=True)
class Replayed:
    record: dict[str, Any] | None = None  # None if a bot failed this time
    seconds: list[float] = field(default_factory=list)  # by side, if there is a record
    moves: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class ReplayTask(IsolatedTask[Replayed]):
    is_repeat: ClassVar[bool] = True

    block: Block
    deal: int
    seating: int  # its place in the block

    def _play(self, players: list[Player], host: Host, attempt: Attempt) -> Replayed:
        link = attempt.link

        def timed(side: int) -> _Timed:
            bot, is_away = self.bots[side], link is not None and not link.is_here(side)

            def on_move(action: int) -> None:
                if link and not is_away:
                    link.send(np.array([action], np.int64))

            watched = Heartbeat() if bot.is_built_in or is_away else host.heartbeat
            return _Timed(
                bot.name, players[side], bot.version, watched, on_move, self.settings.clock
            )

        sides = [timed(side) for side in range(len(players))]
        game, seed = self.settings.game, self.settings.seed
        (index,) = self.block.indexes(self.names, range(self.deal, self.deal + 1))
        seating = self.block.seating(self.seating, seed, index)
        seated = [sides[side] for side in seating.players]
        try:
            record = play_one(game, seated, seed, index, seating.rotation)
        except BotError:
            return Replayed()
        # In so small a sample, one cold cache or one interruption would outweigh all else.
        kept = [sorted(side.times)[:-1] or side.times for side in sides]
        return Replayed(record.to_dict(), [sum(one) for one in kept], [len(one) for one in kept])

    def _joined(self, outcomes: Sequence[Any]) -> Replayed:
        if not all(isinstance(one, Replayed) and one.record for one in outcomes):
            return Replayed()
        seconds = [one.seconds[side] for side, one in enumerate(outcomes)]
        moves = [one.moves[side] for side, one in enumerate(outcomes)]
        return Replayed(outcomes[0].record, seconds, moves)

    def _after_stop_in_play(self, side: int, end: ProcessEnd, retry_plan: RetryPlan) -> Replayed:
        return Replayed()
