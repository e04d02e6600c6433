"""CMA-ES, as in Hansen's tutorial (2016), with the same bits on every processor.

The libraries' versions go through BLAS, LAPACK and libm, whose last bits depend on the processor,
and one such bit can turn an eigenvector. So this keeps to what IEEE 754 fixes: + - * / and sqrt,
with sums in a set order. A Cholesky factor stands in for the eigenvectors (Krause et al., 2016).
"""

from __future__ import annotations

import decimal
import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

# To learn how more numbers go together takes millions of games, and this optimiser a long time.
MOST_CORRELATED = 200
MOST_SIGMA = 1e30
_DECIMALS = decimal.Context(prec=20)  # its ln and exp are correctly rounded


def total(terms: Iterable[Any]) -> Any:
    """From first to last, which neither NumPy's sum nor Python's promises."""
    return functools.reduce(np.add, terms)


class Optimiser:
    """Begins at 0 with steps of 1, and keeps from `low` to `high`."""

    def __init__(self, low: Numbers, high: Numbers, population: int, seed: int) -> None:
        self._low, self._high = low, high
        self._random = np.random.RandomState(seed)  # whose stream is frozen
        self._size = size = len(low)
        middle = _log((population + 1) / 2)
        merits = np.array([middle - _log(rank + 1) for rank in range(population)])
        good, bad = np.split(merits, [population // 2])
        self._weights = good / total(good)
        self._parents = parents = _effective_count(good)
        self._sigma_rate = (parents + 2) / (size + parents + 5)
        excess = max(0.0, math.sqrt((parents - 1) / (size + 1)) - 1)
        self._damping = 1 + 2 * excess + self._sigma_rate
        self._usual_length = math.sqrt(size) * (1 - 1 / (4 * size) + 1 / (21 * size * size))
        self._shape = _Shape(size, good, bad) if size <= MOST_CORRELATED else None
        self.mean: Numbers = np.zeros(size)
        self._sigma = 1.0
        self._path: Numbers = np.zeros(size)
        self._path_variance = 0.0  # of each of its numbers, if the ranks were random

    def ask(self) -> Numbers:
        """A generation's points, as rows."""
        # Twelve uniform numbers add up to nearly a normal one, and need no logarithm.
        steps = total(self._random.random_sample((12, 2 * len(self._weights), self._size))) - 6
        if self._shape:
            steps = self._shape.applied(steps)
        points: Numbers = self.mean + self._sigma * steps
        return points.clip(self._low, self._high)

    def tell(self, points: Numbers, ranks: Sequence[float]) -> None:
        """The points need not be those of `ask`. The lowest rank is the best."""
        points = points[np.argsort(ranks, kind="stable")]
        steps = (points - self.mean) / self._sigma
        normal = self._shape.undone(steps) if self._shape else steps
        move, normal_move = (_weighted(self._weights, rows) for rows in (steps, normal))
        self.mean = self.mean + self._sigma * move

        rate = self._sigma_rate
        self._path = _faded(self._path, rate, math.sqrt(self._parents) * normal_move)
        self._path_variance += rate * (2 - rate) * (1 - self._path_variance)
        length = math.sqrt(total(self._path * self._path)) / self._usual_length
        growth = _exp(min(1.0, rate / self._damping * (length - 1)))
        self._sigma = min(self._sigma * growth, MOST_SIGMA)

        if self._shape:
            is_steady = length / math.sqrt(self._path_variance) < 1.4 + 2 / (self._size + 1)
            is_cut = ((points == self._low) | (points == self._high)).any(axis=1)
            self._shape.learn(steps, normal, is_cut, math.sqrt(self._parents) * move, is_steady)


class _Shape:
    """The covariance of the steps. It grows along the good ones, and shrinks along the bad."""

    def __init__(self, size: int, good: Numbers, bad: Numbers) -> None:
        parents = _effective_count(good)
        self._path_rate = (4 + parents / size) / (size + 4 + 2 * parents / size)
        self._path_weight = of_path = 2 / ((size + 1.3) * (size + 1.3) + parents)
        of_steps = 2 * (parents - 2 + 1 / parents) / ((size + 2) * (size + 2) + parents)
        of_bad = min(
            of_steps + of_path,
            of_steps * (1 + 2 * _effective_count(bad) / (parents + 2)),
            (1 - of_path - of_steps) / size,  # which keeps it positive definite
        )
        self._weights = np.concatenate([good * of_steps / total(good), -bad * of_bad / total(bad)])
        self._path: Numbers = np.zeros(size)
        self._covariance: Numbers = np.eye(size)
        self._factor: Numbers = np.eye(size)  # upper triangular

    def applied(self, normal: Numbers) -> Numbers:
        return _product(normal, self._factor)

    def undone(self, steps: Numbers) -> Numbers:
        normal = steps.copy()
        for at, row in enumerate(self._factor):
            normal[:, at] /= row[at]
            normal[:, at + 1 :] -= np.outer(normal[:, at], row[at + 1 :])
        return normal

    def learn(
        self,
        steps: Numbers,
        normal: Numbers,
        is_cut: NDArray[np.bool_],
        move: Numbers,
        is_steady: bool,
    ) -> None:
        """Unless `is_steady`, sigma is still growing, and the covariance must not do that too."""
        rate = self._path_rate
        self._path = _faded(self._path, rate, move * is_steady)
        forgotten = self._path_weight * (1 if is_steady else 1 - rate * (2 - rate))
        # To shrink along steps that a bound has cut would close the way to that bound.
        weights = np.where(is_cut & (self._weights < 0), 0, self._weights)
        forgotten += total(weights)
        weights *= np.where(weights < 0, len(move) / (total((normal * normal).T) + 1e-8), 1)
        self._covariance = (
            (1 - forgotten) * self._covariance
            + self._path_weight * np.outer(self._path, self._path)
            + _product(steps.T * weights, steps)
        )
        self._factor = _cholesky(self._covariance)


def _effective_count(weights: Numbers) -> float:
    return float(total(weights) * total(weights) / total(weights * weights))


def _faded(path: Numbers, rate: float, move: Numbers) -> Numbers:
    """The recent moves, summed so that random ones keep their variance."""
    return (1 - rate) * path + math.sqrt(rate * (2 - rate)) * move


def _weighted(weights: Numbers, rows: Numbers) -> Numbers:
    """Of the first rows."""
    return np.asarray(total(map(np.multiply, weights, rows)))


def _product(left: Numbers, right: Numbers) -> Numbers:
    return np.asarray(total(map(np.outer, left.T, right)))


def _cholesky(covariance: Numbers) -> Numbers:
    rest, factor = covariance.copy(), np.zeros_like(covariance)
    for at, row in enumerate(factor):
        # Rounding may leave nothing of a direction that has become very narrow.
        row[at] = math.sqrt(max(rest[at, at], 1e-14 * covariance[at, at]))
        row[at + 1 :] = rest[at, at + 1 :] / row[at]
        rest[at + 1 :, at + 1 :] -= np.outer(row[at + 1 :], row[at + 1 :])
    return factor


def _log(number: float) -> float:
    return float(_DECIMALS.ln(decimal.Decimal.from_float(number)))


def _exp(number: float) -> float:
    return float(_DECIMALS.exp(decimal.Decimal.from_float(number)))
