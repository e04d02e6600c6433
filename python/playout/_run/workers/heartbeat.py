"""What a worker is doing, in memory that its supervisor can read while the worker hangs."""

import enum
import mmap
from dataclasses import dataclass

import numpy as np


class Phase(enum.IntEnum):
    ENGINE = 0  # no code of the user's is running
    LOADING = 1
    ONE_MOVE = 2
    MANY_MOVES = 3  # of a batched or compiled bot, so no one game is to blame


@dataclass(frozen=True)
class Activity:
    tick: int
    phase: int
    side: int
    game: int  # counted from the job's first


class Heartbeat:
    """An Activity that the worker writes and its supervisor reads."""

    BYTES = 40

    def __init__(self, memory: mmap.mmap | None = None) -> None:
        self._cells = memoryview(memory or bytearray(self.BYTES)).cast("q")
        self.current_row = np.asarray(self._cells[4:])  # counts on from the `game` that is shown

    def show(self, phase: Phase, side: int = 0, game: int = 0) -> None:
        cells = self._cells
        cells[0] += 1
        cells[1], cells[2], cells[3], cells[4] = phase, side, game, 0

    def read(self) -> Activity:
        tick, phase, side, game, row = self._cells.tolist()
        return Activity(tick, phase, side, game + row)
