"""Plays one game of a job alone, to record it and to time its moves."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from playout._base import _core
from playout._bots.players import Player
from playout._execution.workers.heartbeat import Heartbeat, Phase
from playout._execution.workers.peer import Link
from playout._run.replay import play_one
from playout._run.workers.jobs import Job, Replayed
from playout.errors import BotError


@dataclass(eq=False)
class _Timed(Player):
    inner: Player
    bot_version: int | None
    heartbeat: Heartbeat
    on_move: Callable[[int], object]
    times: list[float] = field(default_factory=list)

    @property
    def version(self) -> int | None:
        return self.bot_version

    def for_seat(self) -> Player:
        self.heartbeat.show(Phase.ONE_MOVE)
        seated = dataclasses.replace(self, inner=self.inner.for_seat())
        self.heartbeat.rest()
        return seated

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        self.heartbeat.show(Phase.ONE_MOVE)
        began = time.perf_counter()
        action = self.inner.move(view, rng, deal)
        self.times.append(time.perf_counter() - began)
        self.heartbeat.rest()
        self.on_move(action)
        return action


def timed_replay(
    job: Job, place: int, players: Sequence[Player], heartbeat: Heartbeat, link: Link | None
) -> Replayed:
    def timed(side: int) -> _Timed:
        entrant, is_away = job.sides[side], link is not None and not link.is_here(side)

        def on_move(action: int) -> None:
            if link and not is_away:
                link.send(np.array([action], np.int64))

        watched = Heartbeat() if entrant.is_built_in or is_away else heartbeat
        return _Timed(entrant.name, players[side], entrant.version, watched, on_move)

    sides = [timed(side) for side in range(len(players))]
    game, seed, index = job.settings.game, job.settings.seed, job.indexes[0]
    seating = job.block.seating(place, seed, index)
    seated = [sides[side] for side in seating.players]
    try:
        record = play_one(game, seated, seed, index, seating.rotation)
    except BotError:
        return Replayed()
    # In so small a sample, one cold cache or one interruption would outweigh all else.
    kept = [sorted(side.times)[:-1] or side.times for side in sides]
    return Replayed(record.to_dict(), [sum(one) for one in kept], [len(one) for one in kept])
