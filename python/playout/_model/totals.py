"""Exact sums over games. They are integers, so parts of a run add up in any order."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from playout._base.pickling import pickled_as

if TYPE_CHECKING:
    from playout._base._core import _Totals

Rows: TypeAlias = tuple[tuple[int, ...], ...]


@pickled_as("playout:_Moments")
@dataclass(frozen=True)
class Moments:
    count: int = 0
    sum: int = 0
    squares: int = 0

    def __add__(self, other: Moments) -> Moments:
        return Moments(self.count + other.count, self.sum + other.sum, self.squares + other.squares)

    @property
    def mean(self) -> float:
        return self.sum / self.count if self.count else math.nan

    @property
    def spread(self) -> float:
        """The sum of squared distances from the mean."""
        return (self.squares * self.count - self.sum**2) / self.count if self.count else 0.0


@pickled_as("playout:_SeatingTotals")
@dataclass(frozen=True)
class SeatingTotals:
    """A forfeited game counts in `games` and `shares` alone."""

    games: int
    draws: int
    lengths: int
    shares: tuple[int, ...]  # by seat; a win is _core.WHOLE_WIN
    scores: tuple[Moments, ...]

    def __add__(self, other: SeatingTotals) -> SeatingTotals:
        return SeatingTotals(
            self.games + other.games,
            self.draws + other.draws,
            self.lengths + other.lengths,
            tuple(a + b for a, b in zip(self.shares, other.shares, strict=True)),
            tuple(a + b for a, b in zip(self.scores, other.scores, strict=True)),
        )


@dataclass(frozen=True)
class Totals:
    seatings: tuple[SeatingTotals, ...]
    # With several seatings, one value for each block: the shares of player 0's seats, and their
    # scores less those of the other seats. cpp/run/totals.hpp has the details.
    block_shares: Moments
    block_margins: Moments
    # At a mixed table, the numbers of each `BotSums` and each `Meeting` of that header.
    bot_sums: Rows = ()
    meetings: Rows = ()
    share_counts: Rows = ()  # if the table counts them: a share, and the blocks that had it

    @staticmethod
    def from_core(raw: _Totals) -> Totals:
        seatings = tuple(
            SeatingTotals(games, draws, lengths, tuple(shares), tuple(Moments(*m) for m in scores))
            for games, draws, lengths, shares, scores in raw[0]
        )
        more = (tuple(map(tuple, rows)) for rows in raw[3:])  # older journals have fewer
        return Totals(seatings, Moments(*raw[1]), Moments(*raw[2]), *more)

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            tuple(a + b for a, b in zip(self.seatings, other.seatings, strict=True)),
            self.block_shares + other.block_shares,
            self.block_margins + other.block_margins,
            tuple(map(added, self.bot_sums, other.bot_sums)),
            tuple(map(added, self.meetings, other.meetings)),
            _merged(self.share_counts, other.share_counts),
        )


def _merged(counts: Rows, others: Rows) -> Rows:
    merged: dict[int, int] = {}
    for value, times in counts + others:
        merged[value] = merged.get(value, 0) + times
    return tuple(sorted(merged.items()))


def added(row: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(operator.add, row, other))
