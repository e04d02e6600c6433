"""Plays deals with the same bots in the same seats."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playout._base.machine import total_memory
from playout._bots.players import Player
from playout._execution.pacer import Measured
from playout._execution.play.recording import Moves, RecordingTable
from playout._execution.play.table import Arrays, Progress, Table
from playout._model.game import Game
from playout._model.state import State
from playout._model.totals import SeatingTotals
from playout.errors import InputError

SURELY_FITS = 2**24  # bytes; to ask for the limit would take a new worker longer than its task


@dataclass(frozen=True)
class Simulated(Measured):
    """What came of some consecutive deals."""

    deals: range
    totals: SeatingTotals
    arrays: Arrays
    moves: Moves | None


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
        return Simulated(seconds, size, deals, totals, arrays, moves if self.moves else None)


def new_arrays(game: Game, games: int, per_game: bool, final_views: bool = False) -> Arrays:
    """The arrays for `Table.play` to fill. Refuses at once what would not fit in memory."""
    rows: dict[str, np.dtype[Any]] = {}
    if per_game:
        by_seat = np.dtype((np.int32, (game.players,)))
        rows = {"scores": by_seat, "ranks": by_seat, "lengths": np.dtype(np.int32)}
    if final_views:
        rows["final_views"] = game.view_dtype
    needed = games * sum(row.itemsize for row in rows.values())
    too_much = f"a row for each of {games:,} games needs {needed / 1e9:,.1f} GB"
    advice = "play fewer games, or leave out per_game and final_views"
    if needed > SURELY_FITS and needed > total_memory() // 2:
        raise InputError(f"{too_much}, more than half of this machine's memory; {advice}")
    try:
        return {name: np.empty(games, row) for name, row in rows.items()}
    except MemoryError:
        raise InputError(f"{too_much}, which this process cannot get; {advice}") from None
