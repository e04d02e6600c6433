"""95 % intervals for independent games. None has zero width, however one-sided the games."""

import math
from statistics import NormalDist

from playout._model.totals import Moments

CONFIDENCE = 0.95
Z = 1.959963984540054


def z_of(confidence: float) -> float:
    return Z if confidence == CONFIDENCE else NormalDist().inv_cdf((1 + confidence) / 2)


def share_interval(share: float, games: float, z: float = Z) -> tuple[float, float]:
    """Wilson's interval. Shared wins only lower the variance, so then it errs on the wide side."""
    pull = z * z / games
    centre = (share + pull / 2) / (1 + pull)
    half = z * math.sqrt(share * (1 - share) / games + pull / (4 * games)) / (1 + pull)
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))


def mean_interval(moments: Moments, confidence: float = CONFIDENCE) -> tuple[float, float]:
    return interval_of_mean(moments.count, moments.mean, moments.spread, confidence)


def interval_of_mean(
    count: int, mean: float, spread: float, confidence: float = CONFIDENCE
) -> tuple[float, float]:
    """Student's interval, widened as if one more game had ended a point away from the mean."""
    if count < 2:
        return -math.inf, math.inf
    half = student(count - 1, confidence) * math.sqrt((spread + 1) / (count - 1) / count)
    return mean - half, mean + half


def student(freedom: int, confidence: float = CONFIDENCE) -> float:
    if freedom >= 100_000:  # equal to z in five digits, and SciPy is slow to import
        return z_of(confidence)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))
