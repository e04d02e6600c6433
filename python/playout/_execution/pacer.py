"""Sizes tasks: long enough to hide what a task costs, and short enough to lose little with one."""

import math
from dataclasses import dataclass

MAX_TASK_BYTES = 2**21
MAX_GROWTH = 256


@dataclass(frozen=True)
class Measured:
    """What came of a task, with what it took."""

    seconds: float
    bytes: int  # that grow with the number of its deals


class Pacer:
    """For tasks that differ in their deals alone. Each is sized by the one before."""

    def __init__(self, first: int) -> None:
        self._deals = first
        self._last: Measured | None = None
        self._shortest = math.inf

    def note(self, deals: int, last: Measured) -> None:
        self._deals, self._last = deals, Measured(last.seconds, last.bytes)
        self._shortest = min(self._shortest, last.seconds)

    def deals_for(self, seconds: float, longest: float) -> int:
        """Tasks take longer than `seconds` if even the smallest takes a good part of that, as
        when two processes exchange the moves of each turn."""
        if self._last is None:
            return self._deals
        wanted = min(longest, max(seconds, 20 * self._shortest))
        by_time = wanted / max(self._last.seconds, 1e-9)
        by_memory = MAX_TASK_BYTES / (self._last.bytes or 1)
        return max(1, int(self._deals * min(MAX_GROWTH, by_time, by_memory)))
