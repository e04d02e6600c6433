"""A run with the same bots in the same seats, cut into stretches that can be played anywhere."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playout._base import _core, numbers
from playout._bots.players import Player
from playout._execution.play.recording import Moves, RecordingTable
from playout._execution.play.table import Arrays, Progress, Table
from playout._model.game import Game
from playout._model.result import new_arrays
from playout._model.state import State
from playout._model.totals import SeatingTotals

STRETCH_BYTES = 2**21


@dataclass(frozen=True)
class Stretch:
    """What came of some consecutive deals."""

    deals: range
    totals: SeatingTotals
    arrays: Arrays
    moves: Moves | None
    bytes: int  # that it took
    seconds: float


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
    ) -> Stretch:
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
        return Stretch(deals, totals, arrays, moves if self.moves else None, size, seconds)


class Pace:
    """Cuts deals into stretches that take about `seconds`, and never much memory."""

    def __init__(self, seconds: float, least: int = 1, first: int = 4) -> None:
        self._seconds = seconds
        self._least = least
        self._size = first

    def cut(self, deals: range, pieces: int = 1) -> Iterator[range]:
        """Into at least this many pieces, if there are enough deals."""
        most = -(-len(deals) // pieces)
        while deals:
            size = min(most, max(self._least, self._size))
            yield deals[:size]
            deals = deals[size:]

    def note(self, deals: range, seconds: float, size: int) -> None:
        """What the last stretch took; `size` is in bytes."""
        growth = min(64, self._seconds / max(seconds, 1e-9), STRETCH_BYTES / (size or 1))
        self._size = int(len(deals) * growth)


def is_played_here(workers: object, executor: object) -> bool:
    if executor is not None:
        return False
    return workers is None or numbers.whole(workers, "workers", 0, _core.MAX_THREADS) == 0
