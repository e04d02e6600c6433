"""Intervals for a win share, from blocks: independent values between 0 and 1."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from playout._base import _core
from playout._model.intervals import Z
from playout._model.totals import Moments

ALPHA = 0.05

# Large stakes find a large difference soon, and small ones a small difference in the end. Up to a
# half, the evidence against a mean grows with its distance, so what is left is an interval.
_STAKES = 0.5 ** np.arange(1, 25)
_PENALTIES = -np.log1p(-_STAKES) - _STAKES
_WEIGHTS = 1 / np.arange(2, 26) ** 1.5
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())


@dataclass(frozen=True)
class Shares:
    """One side's part of the wins in each block."""

    blocks: int
    mean: float
    spread: float  # the sum of squared distances from the mean

    @staticmethod
    def of(moments: Moments, block_size: int) -> Shares:
        whole = _core.WHOLE_WIN * block_size
        mean = moments.sum / (whole * moments.count)
        return Shares(moments.count, mean, moments.spread / whole**2)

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

    def rules_out(self, distance: float) -> bool:
        """Whether a true mean this far from the observed one is rejected, however often one asks.

        For y = share - true mean, which is at least -1, exp(stake y - penalty y²) is at most
        1 + stake y (Fan's inequality). So its product over the blocks, and any mixture of such
        products, is a supermartingale, which ever reaches 2 / ALPHA with a chance of at most
        ALPHA / 2 (Ville's inequality). The other half of ALPHA is for -y.
        """
        squares = self.spread + self.blocks * distance**2
        gains = _STAKES * self.blocks * distance - _PENALTIES * squares
        return bool(np.logaddexp.reduce(_LOG_WEIGHTS + gains) >= math.log(2 / ALPHA))

    def sequence(self) -> tuple[float, float]:
        """The confidence sequence: it holds the true mean at all times at once."""
        near, far = 0.0, 1.0
        for _ in range(50):
            middle = (near + far) / 2
            near, far = (near, middle) if self.rules_out(middle) else (middle, far)
        return max(0.0, self.mean - far), min(1.0, self.mean + far)
