"""Intervals for the mean of values that are skewed, and of which the largest may be rare."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playout._model.intervals import student


@dataclass(frozen=True)
class PowerSums:
    """They are integers, so parts of a run add up alike in any order."""

    count: int = 0
    sum: int = 0
    squares: int = 0
    cubes: int = 0

    @staticmethod
    def of(values: NDArray[np.int64]) -> PowerSums:
        exact = values[values != 0].astype(object)
        return PowerSums(len(values), *(int((exact**power).sum()) for power in (1, 2, 3)))

    def __add__(self, other: PowerSums) -> PowerSums:
        return PowerSums(*(own + vars(other)[name] for name, own in vars(self).items()))

    @property
    def mean(self) -> float:
        return self.sum / self.count

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares * self.count - self.sum**2) / self.count

    def interval(self, lowest: float, highest: float) -> tuple[float, float]:
        """95 %, if values as far out as these may occur although none has been seen.

        Each end is a quantile of the Bayesian bootstrap, with that side's extreme as one more
        value. For values of 0 and 1, that is Clopper and Pearson's interval. Student's t stands in
        for the normal quantile, since the extremes are no true bounds.
        """
        if self.count < 2:
            return -math.inf, math.inf
        t = student(self.count - 1)
        low, high = (
            (self + PowerSums.of(np.array([round(extreme)])))._quantile(z)
            for extreme, z in ((lowest, -t), (highest, t))
        )
        return min(low, self.mean), max(high, self.mean)

    def _quantile(self, z: float) -> float:
        """Of the mean under Dirichlet weights, from its three moments (Wilson and Hilferty)."""
        if self.deviation == 0:
            return self.mean
        n = self.count
        third = (self.cubes * n**2 - 3 * n * self.sum * self.squares + 2 * self.sum**3) / n**3
        error = self.deviation / math.sqrt(n + 1)
        skewness = 2 * third / ((n + 1) * (n + 2)) / error**3
        bend = skewness / 6 * (z - skewness / 6)
        return self.mean + error * (z - skewness / 6) * (1 + bend + bend**2 / 3)
