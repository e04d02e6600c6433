"""What a worker is doing, in memory that its supervisor can read while the worker hangs."""

import contextlib
import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from playout._base.text import manner_of_end

# The cells of a heartbeat. The engine knows the first five by their places.
_TICK, _IS_RUNNING, _PHASE, _GAME, _ROW, _PID, _HAS_ENDED, _STATUS = range(8)


class Phase(enum.IntEnum):
    ENGINE = 0  # no code of the user's has run yet
    LOADING = 1
    ONE_MOVE = 2
    MANY_MOVES = 3  # of a batched or compiled bot, so no one game is to blame
    RULES = 4  # a user's rules are applying what the bot has answered


class Activity(NamedTuple):
    """What the bot is doing, or else what it did last."""

    tick: int
    is_running: bool
    phase: int
    game: int  # counted from the task's first


@dataclass(frozen=True)
class ProcessEnd:
    cause: Literal["crash", "timeout", "memory"]
    activity: Activity
    status: int
    stack: str

    @property
    def manner(self) -> str:
        return manner_of_end(self.status)


class Heartbeat:
    """The worker writes its Activity here, and its launcher how it began and ended."""

    BYTES = 64

    def __init__(self, shared: memoryview | None = None, slot: int = 0) -> None:
        memory = shared or memoryview(bytearray(self.BYTES))
        self._cells = memory[slot * self.BYTES : (slot + 1) * self.BYTES].cast("q")
        self.pulse = np.asarray(self._cells[:_PID])  # which the engine writes for a per-move bot
        self.current_row = np.asarray(self._cells[_ROW:_PID])  # counts on from the `game` shown

    def clear(self) -> None:
        np.asarray(self._cells).fill(0)

    def show(self, phase: Phase, game: int = 0) -> None:
        cells = self._cells
        cells[_TICK] += 1
        cells[_IS_RUNNING], cells[_PHASE] = phase != Phase.ENGINE, phase
        cells[_GAME], cells[_ROW] = game, 0

    def change_phase(self, phase: int) -> int:
        """In the same game. Gives the phase that it was in."""
        cells = self._cells
        before, cells[_PHASE] = cells[_PHASE], phase
        cells[_TICK] += 1
        return before

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        before = self.change_phase(Phase.LOADING)
        try:
            yield
        finally:
            self.change_phase(before)

    def rest(self) -> None:
        self._cells[_IS_RUNNING] = False

    def read(self) -> Activity:
        tick, is_running, phase, game, row = self._cells[:_PID].tolist()
        return Activity(tick, bool(is_running), phase, game + row)

    @property
    def pid(self) -> int:
        """0 until the process has started."""
        return self._cells[_PID]

    @pid.setter
    def pid(self, pid: int) -> None:
        self._cells[_PID] = pid

    @property
    def status(self) -> int | None:
        """As `Popen.returncode`."""
        return self._cells[_STATUS] if self._cells[_HAS_ENDED] else None

    def end(self, status: int) -> None:
        self._cells[_STATUS] = status
        self._cells[_HAS_ENDED] = True
