"""From counts to estimates. Moves of one game are not independent, so games are what is counted."""

from __future__ import annotations

import itertools
import math
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple, Protocol

from playout._balance.counts import Counts, Usage
from playout._base import _core
from playout._model.intervals import Z, mean_interval, share_interval
from playout._model.totals import Moments


class Share(Protocol):
    @property
    def mean(self) -> float: ...

    def interval(self, z: float = Z) -> tuple[float, float]: ...


class Rate(NamedTuple):
    mean: float
    samples: float  # independent ones, or as many as would tell as much

    def interval(self, z: float = Z) -> tuple[float, float]:
        return share_interval(self.mean, self.samples, z)


class Figure(NamedTuple):
    value: float
    low: float
    high: float

    @staticmethod
    def of(share: Share) -> Figure:
        return Figure(share.mean, *share.interval())

    def taken_from(self, whole: float) -> Figure:
        return Figure(whole - self.value, whole - self.high, whole - self.low)


def of_games(games: int, counts: Counts) -> Rate:
    return Rate(games / counts.deals, counts.deals)


def seat_shares(counts: Counts) -> list[Rate]:
    return [Rate(one / _core.WHOLE_WIN / counts.deals, counts.deals) for one in counts.shares]


def favourites(counts: Counts) -> list[Rate]:
    """By stage; empty if no game was judged."""
    whole = counts.judged * _core.WHOLE_WIN**2
    return [Rate(one / whole, counts.judged) for one in counts.favourites] if whole else []


def taken(usage: Usage) -> Rate:
    """Of its offers, which tell least if those of each game all go the same way."""
    offers, rate = usage.offers, usage.takes / usage.offers
    fewest = offers**2 / usage.offer_squares
    squares = usage.take_squares - 2 * rate * usage.products + rate**2 * usage.offer_squares
    by_variance = rate * (1 - rate) * offers**2 / squares if squares > 1e-9 else 0
    return Rate(rate, max(fewest, min(offers, by_variance)))


def mean_of(games: int, total: int, squares: int) -> Figure:
    """Of what cannot be negative."""
    low, high = mean_interval(Moments(games, total, squares))
    return Figure(total / games, max(0.0, low), high)


def mean_in(histogram: Counter[int]) -> Figure:
    sums = (sum(games * value**power for value, games in histogram.items()) for power in range(3))
    return mean_of(*sums)


def quantile(histogram: Counter[int], part: float) -> Figure:
    """Its interval is between two of the sorted values, by the normal approximation."""
    values = sorted(histogram)
    ends = list(itertools.accumulate(histogram[value] for value in values))
    middle, half = part * ends[-1], Z * math.sqrt(part * (1 - part) * ends[-1])
    ranks = middle, middle - half, middle + half + 1
    return Figure(*(values[min(bisect_left(ends, rank), len(ends) - 1)] for rank in ranks))
