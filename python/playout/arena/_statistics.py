"""Intervals for a win share, from blocks: independent values between 0 and 1."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from playout._base import _core
from playout._model.intervals import CONFIDENCE, Z, mean_interval, z_of
from playout._model.totals import Moments, Rows

ALPHA = 0.05

# Large stakes find a large difference soon, and small ones a small difference in the end. Up to a
# half, the evidence against a mean grows with its distance, so what is left is an interval.
_STAKES = 0.5 ** np.arange(1, 25)
_PENALTIES = -np.log1p(-_STAKES) - _STAKES
_WEIGHTS = 1 / np.arange(2, 26) ** 1.5
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())
_MARGIN_BLOCKS = 32  # the sequence of a margin is at its tightest after some ten times as many


@dataclass(frozen=True)
class Shares:
    """One side's part of the wins in each block."""

    blocks: int
    mean: float
    spread: float  # the sum of squared distances from the mean
    counts: tuple[tuple[float, int], ...] = ()  # of the blocks with each share, if that is known

    @staticmethod
    def of(moments: Moments, block_size: int, counts: Rows = ()) -> Shares:
        whole = _core.WHOLE_WIN * block_size
        mean = moments.sum / (whole * moments.count)
        by_share = tuple((share / whole, blocks) for share, blocks in counts)
        return Shares(moments.count, mean, moments.spread / whole**2, by_share)

    def padded(self, z: float = Z) -> tuple[float, float]:
        """The mean and its variance with z² more blocks, half won and half lost.

        This is Agresti and Coull's remedy: what has not happened yet may still happen.
        """
        extra = z * z
        blocks = self.blocks + extra
        mean = (self.blocks * self.mean + extra / 2) / blocks
        spread = self.spread + self.blocks * (self.mean - mean) ** 2
        spread += extra / 2 * (mean**2 + (1 - mean) ** 2)
        return mean, spread / blocks / (blocks - 1)

    def interval(self, z: float = Z) -> tuple[float, float]:
        """For a number of blocks that was fixed beforehand."""
        mean, variance = self.padded(z)
        half = z * math.sqrt(variance)
        return max(0.0, min(self.mean, mean - half)), min(1.0, max(self.mean, mean + half))

    def radius(self) -> float:
        """From the mean to the farther end of that interval."""
        return max(abs(end - self.mean) for end in self.interval())

    def rules_out(self, distance: float, alpha: float = ALPHA) -> bool:
        """Whether a true mean this far from the observed one is rejected, however often one asks.

        For y = share - true mean, which is at least -1, exp(stake y - penalty y²) is at most
        1 + stake y (Fan's inequality). So its product over the blocks, and any mixture of such
        products, is a supermartingale, which ever reaches 2 / alpha with a chance of at most
        alpha / 2 (Ville's inequality). The other half of alpha is for -y.
        """
        squares = self.spread + self.blocks * distance**2
        gains = _STAKES * self.blocks * distance - _PENALTIES * squares
        return bool(np.logaddexp.reduce(_LOG_WEIGHTS + gains) >= math.log(2 / alpha))

    def sequence(self, alpha: float = ALPHA) -> tuple[float, float]:
        """The confidence sequence: it holds the true mean at all times at once."""
        near, far = 0.0, 1.0
        for _ in range(50):
            middle = (near + far) / 2
            near, far = (near, middle) if self.rules_out(middle, alpha) else (middle, far)
        return max(0.0, self.mean - far), min(1.0, self.mean + far)


@dataclass(frozen=True)
class Rule:
    """How shares become a verdict."""

    sequential: bool = False  # whether the run may stop early
    confidence: float = CONFIDENCE
    at_least: float | None = None  # the gain to be shown
    tolerance: float | None = None  # see ToleranceRule

    @property
    def threshold(self) -> float:
        """The share that it is to be told from."""
        return (1 + (self.at_least or 0)) / 2

    @property
    def _alpha(self) -> float:
        return round(1 - self.confidence, 12)

    def is_settled(self, shares: Shares) -> bool:
        return self.sequential and shares.rules_out(abs(shares.mean - self.threshold), self._alpha)

    def interval(self, shares: Shares) -> tuple[float, float]:
        if self.sequential:
            return shares.sequence(self._alpha)
        return shares.interval(z_of(self.confidence))

    def margin_interval(self, margins: Moments) -> tuple[float, float]:
        """Scores have no bounds, so a run that may stop early takes the sequence of a normal mean
        (Robbins's mixture), as the confidence that a single look would need to be as wide."""
        if not (self.sequential and margins.count):
            return mean_interval(margins, self.confidence)
        growth = margins.count / _MARGIN_BLOCKS
        z = math.sqrt((1 + 1 / growth) * math.log((1 + growth) / self._alpha**2))
        return mean_interval(margins, math.erf(z / math.sqrt(2)))

    def has_verdict(self, shares: Shares) -> bool:
        low, high = self.interval(shares)
        return not low <= self.threshold <= high

    def passed(self, shares: Shares) -> bool | None:
        if self.at_least is None or not self.has_verdict(shares):
            return None
        return shares.mean > self.threshold
