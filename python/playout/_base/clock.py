"""The time that bots are given. The core keeps it: see cpp/core/clock.hpp."""

from typing import NamedTuple

from playout._base import _core


class TimeControl(NamedTuple):
    """In seconds. Either may be 0."""

    limit: float  # for each move
    bank: float  # for each seat and game, from which a move may overrun

    @property
    def longest_move(self) -> float:
        return self.limit + self.bank


def time_left() -> float | None:
    """Inside a bot: the seconds before this move forfeits, or None if there is no limit.

    They include what is left of the seat's `time_bank`.
    """
    return _core.time_left()
