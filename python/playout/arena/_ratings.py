"""Bradley-Terry ratings of a round robin, their errors, and the cycles that they hide."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._model.intervals import Z
from playout.arena._statistics import ALPHA, Shares

Floats: TypeAlias = NDArray[np.float64]
Results: TypeAlias = Mapping[tuple[int, int], Shares]  # of the first of each pair of bots

ELO = 400 / math.log(10)


@dataclass(frozen=True)
class Estimates:
    """By bot. A radius is half the width of a 95 % interval."""

    rating: Floats
    rating_radius: Floats
    win_share: Floats
    win_share_radius: Floats


def estimate(bots: int, results: Results, samples: Floats, anchor: int | None = None) -> Estimates:
    """`samples` has a row for each pair, as in `results`: its shares in the same deals."""
    shares = list(results.values())
    signs = signs_of(bots, results)
    means = np.array([one.mean for one in shares])
    blocks = shares[0].blocks
    # One more block, drawn, in each pairing keeps the ratings finite after 100-0.
    strengths, inverse = anchored(*fit(signs, (means * blocks + 0.5) / (blocks + 1)), anchor)
    opponents = np.abs(signs).sum(axis=0)
    covariance = _covariance_of_sums(signs, shares, samples)
    return Estimates(
        rating=ratings_of(strengths),
        rating_radius=np.round(Z * ELO * np.sqrt(np.diag(inverse @ covariance @ inverse.T)), 6),
        win_share=0.5 + signs.T @ (means - 0.5) / opponents,
        win_share_radius=Z * np.sqrt(np.diag(covariance)) / opponents,
    )


def anchored(strengths: Floats, inverse: Floats, anchor: int | None) -> tuple[Floats, Floats]:
    """What `fit` gives, as distances from that bot instead of from the mean."""
    if anchor is None:
        return strengths, inverse
    return strengths - strengths[anchor], inverse - inverse[anchor]


def ratings_of(strengths: Floats) -> Floats:
    """Rounded, so that equal results give equal ratings; + 0.0 turns -0.0 into 0.0."""
    return np.round(strengths * ELO, 6) + 0.0


def signs_of(bots: int, pairs: Collection[tuple[int, int]]) -> Floats:
    signs = np.zeros((len(pairs), bots))
    for row, pair in enumerate(pairs):
        signs[row, list(pair)] = 1, -1
    return signs


def fit(signs: Floats, observed: Floats, weights: Floats | float = 1.0) -> tuple[Floats, Floats]:
    """Newton's method. Gives strengths that add up to 0, and how they move with a bot's wins."""
    bots = signs.shape[1]
    centring = np.eye(bots) - 1 / bots
    strengths = np.zeros(bots)
    for _ in range(500):
        lead = signs @ strengths
        expected, against = np.exp(-np.logaddexp(0, -lead)), np.exp(-np.logaddexp(0, lead))
        information = signs.T @ (signs * (weights * expected * against)[:, None])
        inverse = centring @ np.linalg.inv(information + information.trace() / bots**2) @ centring
        step = inverse @ (signs.T @ (weights * (observed - expected)))
        longest = np.abs(step).max()
        strengths += step / max(1.0, longest)
        if longest < 1e-9:
            break
    return strengths, inverse


def _covariance_of_sums(signs: Floats, shares: list[Shares], samples: Floats) -> Floats:
    """Of the bots' summed win shares. All pairings play the same deals, so they are not
    independent: each one's variance is from all its blocks, their correlation from the sample."""
    centred = samples - samples.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1)
    total = np.array([one.padded()[1] for one in shares])
    seen = np.minimum(total, [one.spread / one.blocks**2 for one in shares]) * (lengths > 0)
    shared = signs.T @ (centred * (np.sqrt(seen) / np.where(lengths > 0, lengths, 1))[:, None])
    covariance: Floats = shared @ shared.T + signs.T @ (signs * (total - seen)[:, None])
    return covariance


def cycles(bots: int, results: Results) -> list[tuple[int, ...]]:
    """The shortest cycle of clear wins through each bot that is in one.

    A win is clear at 95 % for all pairings together, so that noise makes no cycle.
    """
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / max(1, len(results)))
    beaten: list[list[int]] = [[] for _ in range(bots)]
    for (first, second), shares in results.items():
        low, high = shares.interval(z)
        if low > 0.5:
            beaten[first].append(second)
        elif high < 0.5:
            beaten[second].append(first)
    found = filter(None, (_shortest_cycle(beaten, start) for start in range(bots)))
    return sorted({min(cycle[at:] + cycle[:at] for at in range(len(cycle))) for cycle in found})


def _shortest_cycle(beaten: list[list[int]], start: int) -> tuple[int, ...] | None:
    paths: list[tuple[int, ...]] = [(start,)]
    reached = {start}
    for path in paths:
        for bot in beaten[path[-1]]:
            if bot == start:
                return path
            if bot not in reached:
                reached.add(bot)
                paths.append((*path, bot))
    return None
