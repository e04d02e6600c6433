"""Ratings from the ranks at mixed tables.

The model is Plackett-Luce, in which the odds that one bot finishes ahead of another do not depend
on the rest. It is fitted to all those pairs, which is called full rank-breaking (Azari Soufiani,
Parkes and Xia, 2014). The pairs of one game, and the games of one deal, are far from independent,
so the errors come from how whole blocks and whole tables scatter about the model.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from playout._base import _core
from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import Tally
from playout._model.intervals import Z, student
from playout._model.totals import Moments, added
from playout.arena._comparison import Balance
from playout.arena._ratings import ELO, Estimates, Floats, anchored, fit, ratings_of, signs_of
from playout.arena._statistics import Shares

# The places in a row of Totals.meetings, and in one of Totals.bot_sums.
BLOCKS, NET, NET_SQUARES, MARGINS, TIES, VOIDS = 0, 1, 2, slice(3, 6), 6, 7
SHARES, PRODUCTS = slice(3), slice(3, None)


def balances_of(block: Block, tallies: Mapping[Names, Tally]) -> dict[tuple[str, str], Balance]:
    """Of each two bots, over all tables that they shared. To finish ahead counts as a win."""
    sums: dict[tuple[str, str], tuple[int, ...]] = {}
    for names, tally in tallies.items():
        forfeits = [side.causes.total() for side in tally.sides]
        sides = itertools.combinations(range(len(names)), 2)
        for (one, other), row in zip(sides, tally.totals.meetings, strict=True):
            if names[one] > names[other]:
                one, other, row = other, one, _mirrored(row)
            pair, row = (names[one], names[other]), (*row, forfeits[one], forfeits[other])
            sums[pair] = added(sums[pair], row) if pair in sums else row
    return {pair: _balance(row, len(block)) for pair, row in sorted(sums.items())}


def _mirrored(row: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(-one if at in (NET, MARGINS.start + 1) else one for at, one in enumerate(row))


def _balance(row: tuple[int, ...], size: int) -> Balance:
    half, blocks = _core.WHOLE_WIN // 2, row[BLOCKS]  # a block's share is half * (net + size)
    squares = row[NET_SQUARES] + 2 * size * row[NET] + blocks * size**2
    shares = Moments(blocks, half * (row[NET] + blocks * size), half**2 * squares)
    return Balance(shares, Moments(*row[MARGINS]), row[TIES], (row[-2], row[-1]), row[VOIDS])


def estimate(
    bots: Sequence[str],
    block: Block,
    tallies: Mapping[Names, Tally],
    anchor: int | None = None,
    gauntlet: str | None = None,
) -> Estimates:
    tables = _Tables(bots, block, tallies)
    strengths, inverse = anchored(*tables.fitted(), anchor)
    by_block, *by_table = tables.scatter(strengths)

    def errors(covariance: Floats) -> Floats:
        return np.sqrt(np.diag(inverse @ covariance @ inverse.T))

    radius = Z * errors(by_block)
    # Unless every table was played, other company might have given other results.
    fixed = {gauntlet} - {None}  # a gauntlet says nothing of the tables without its bot
    seen = {frozenset(names) for names in tallies if fixed.issubset(names)}
    unseen = 1 - len(seen) / math.comb(len(bots) - len(fixed), tables.seats - len(fixed))
    if unseen:
        fewest = min(Counter(itertools.chain(*tallies)).values())
        blend = np.max([errors(unseen * one + (1 - unseen) * by_block) for one in by_table], axis=0)
        radius = np.maximum(radius, student(max(1, fewest - 1)) * blend)
    shares = _win_shares(bots, block, tallies)
    return Estimates(
        rating=ratings_of(strengths),
        rating_radius=np.round(ELO * radius, 6),
        win_share=np.array([one.mean for one in shares]),
        win_share_radius=np.array([one.radius() for one in shares]),
    )


def _win_shares(bots: Sequence[str], block: Block, tallies: Mapping[Names, Tally]) -> list[Shares]:
    sums: defaultdict[str, Moments] = defaultdict(Moments)
    for names, tally in tallies.items():
        for name, row in zip(names, tally.totals.bot_sums, strict=True):
            sums[name] += Moments(*row[SHARES])
    return [Shares.of(sums[bot], len(block)) for bot in bots]


class _Tables:
    """A bot's points are the rivals that it finished ahead of, less those ahead of it."""

    def __init__(self, bots: Sequence[str], block: Block, tallies: Mapping[Names, Tally]) -> None:
        places = {name: place for place, name in enumerate(bots)}
        self._bots = len(bots)
        self._size = len(block)
        self._seated = np.array([[places[name] for name in names] for names in tallies])
        self.seats: int = self._seated.shape[1]
        self._one, self._other = np.triu_indices(self.seats, 1)  # in the order of the meetings
        meetings = np.array([one.totals.meetings for one in tallies.values()], np.float64)
        bot_sums = np.array([one.totals.bot_sums for one in tallies.values()], np.float64)
        self._blocks = meetings[:, 0, BLOCKS]
        self._nets = meetings[..., NET]
        self._games = meetings[..., BLOCKS] * self._size - meetings[..., VOIDS]
        self._products = bot_sums[..., PRODUCTS]

    def fitted(self) -> tuple[Floats, Floats]:
        """One more drawn block for each bot keeps the ratings finite."""
        nets, games = np.zeros((2, self._bots, self._bots))
        pairs = self._seated[:, self._one], self._seated[:, self._other]
        np.add.at(nets, pairs, self._nets)
        np.add.at(games, pairs, self._games)
        upper = np.triu_indices(self._bots, 1)
        weights = (games + games.T)[upper] + self._size * (self.seats - 1) / (self._bots - 1)
        signs = signs_of(self._bots, list(zip(*upper, strict=True)))
        return fit(signs, 0.5 + (nets - nets.T)[upper] / weights / 2, weights)

    def scatter(self, strengths: Floats) -> tuple[Floats, Floats, Floats]:
        """Covariances of the bots' wins: if blocks are independent, and if only tables are.

        A bot may have missed the few tables that stray far, so the third takes all tables as alike.
        """
        leads = strengths[self._seated[:, self._one]] - strengths[self._seated[:, self._other]]
        signs = signs_of(self.seats, list(zip(self._one, self._other, strict=True)))
        points, expected = self._nets @ signs, (self._games * np.tanh(leads / 2)) @ signs
        misfit = _outer(points - expected)
        within = self._products + (misfit - _outer(points)) / self._blocks[:, None, None]
        usual = np.square(points - expected).mean() / (self.seats - 1)
        alike = np.broadcast_to(usual * (self.seats * np.eye(self.seats) - 1), misfit.shape)
        blocks, tables = self._blocks.sum(), len(self._blocks)
        return (
            self._summed(within, blocks),
            self._summed(misfit, tables),
            self._summed(alike, tables),
        )

    def _summed(self, by_table: Floats, units: float) -> Floats:
        total = np.zeros((self._bots, self._bots))
        np.add.at(total, (self._seated[:, :, None], self._seated[:, None, :]), by_table)
        # The fit has used up some of the scatter.
        figures = units * (self.seats - 1)
        total *= figures / max(1, figures - (self._bots - 1))
        # What has not happened yet may still happen: one more block all won, and one all lost.
        total += np.eye(self._bots) * 2 * (self._size * (self.seats - 1)) ** 2
        return total / 4  # a win is two points more than a loss


def _outer(rows: Floats) -> Floats:
    return rows[:, :, None] * rows[:, None, :]
