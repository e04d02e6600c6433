"""The verdict on a gain with a tolerance: a generalised sequential probability ratio test."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from playout.arena._statistics import Rule, Shares

# Of the error rate, the part that is spent on verdicts by the confidence sequence.
_SEQUENCE_PART = 0.1
# Of a block, as if it had been won and as much lost. Without it, a long stretch in which the bots
# fare alike would count a little too much against a gain that comes from rare deals.
_UNSEEN = 0.05
# Of the largest multiplier. They lie so close that the best of them is as good as the exact one.
_MULTIPLIERS = 1 / (1 + np.exp(-np.arange(-14, 12, 0.1)))


def surprise(shares: Shares, mean: float) -> float:
    """The log-likelihood that is lost if the blocks' distribution must have this mean.

    The distribution is otherwise free, and may also give weight to a share of 0 or 1 that has not
    occurred yet. The likeliest one is found by its Lagrange multiplier (Owen's empirical
    likelihood).
    """
    values, counts = np.array([*shares.counts, (0, _UNSEEN), (1, _UNSEEN)]).T
    largest = 1 / mean if (values - mean) @ counts > 0 else -1 / (1 - mean)
    return float((np.log1p(np.outer(largest * _MULTIPLIERS, values - mean)) @ counts).max())


@dataclass(frozen=True)
class ToleranceRule(Rule):
    """It weighs a true gain of `at_least` + `tolerance` against one of `at_least` - `tolerance`."""

    def passed(self, shares: Shares) -> bool | None:
        """The confidence sequence is quicker for a glaring difference. It also ends every run,
        since in time it is too narrow to hold both gains."""
        if self._is_ruled_out(shares):
            return shares.mean > self.threshold
        low, high = self.threshold - self._reach, self.threshold + self._reach
        ratio = surprise(shares, low) - surprise(shares, high)
        return ratio > 0 if abs(ratio) >= -math.log(self._alpha) else None

    def is_settled(self, shares: Shares) -> bool:
        return self.has_verdict(shares)

    def has_verdict(self, shares: Shares) -> bool:
        return self.passed(shares) is not None

    @property
    def most_blocks(self) -> int:
        """By which there is a verdict, however the blocks have ended."""
        blocks = 32
        while not self._is_ruled_out(Shares(blocks, self.threshold, blocks / 4)):
            blocks += blocks // 8
        return blocks

    def _is_ruled_out(self, shares: Shares) -> bool:
        """The one of the two gains that is farther from what was seen."""
        distance = abs(shares.mean - self.threshold) + self._reach
        return shares.rules_out(distance, _SEQUENCE_PART * self._alpha)

    @property
    def _reach(self) -> float:
        """The tolerance as a share."""
        return (self.tolerance or 0) / 2
