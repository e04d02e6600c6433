"""Plays deals with the same bots in the same seats."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass

from playout._bots.players import Player
from playout._execution.pacer import Measured
from playout._execution.play.recording import Moves, RecordingTable
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.table import Arrays, Progress, Table
from playout._model.game import Game
from playout._model.result import new_arrays
from playout._model.state import State
from playout._model.totals import SeatingTotals


@dataclass(frozen=True)
class Simulated(Measured):
    """What came of some consecutive deals."""

    deals: range
    totals: SeatingTotals
    arrays: Arrays
    moves: Moves | None
    by_clock: tuple[bool, ...]  # by seat


@dataclass(frozen=True)
class Simulation:
    """Which games are played, and what is kept of them."""

    game: Game
    seed: int
    start: State | None = None  # of this very `game` object
    per_game: bool = False
    final_views: bool = False
    moves: bool = False
    explore: float = 0.0

    @again_if_spoiled
    def play(
        self,
        seated: Sequence[Player],
        deals: range,
        threads: int,
        progress: Progress | None = None,
    ) -> Simulated:
        began = time.perf_counter()
        arrays = new_arrays(self.game, len(deals), self.per_game, self.final_views)

        def play_at(table: Table) -> SeatingTotals:
            totals = table.play(self.seed, deals, threads, arrays=arrays, progress=progress)
            return totals.seatings[0]

        if self.moves or self.explore:
            recording = RecordingTable.by_seat(self.game, seated, self.start)
            recording.explore = self.explore
            totals, moves = play_at(recording), Moves.joined(recording.moves)
        else:
            totals, moves = play_at(Table.by_seat(self.game, seated, self.start)), None
        size = sum(array.nbytes for array in (*arrays.values(), *(moves or ())))
        seconds = time.perf_counter() - began
        kept = moves if self.moves else None
        by_clock = tuple(one.has_own_seconds for one in seated)
        return Simulated(seconds, size, deals, totals, arrays, kept, by_clock)
